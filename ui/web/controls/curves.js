// Curves to choose from, each with a small picture: see ui/show/thumbnails.py.

import { h } from "../common/dom.js";

/** @param {string} curve An SVG path. @param {string} dots Another, for the points behind it. */
export function thumbnail(curve, dots = "") {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 96 48");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", "fs-thumbnail");
  for (const path of [dots, curve])
    svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);
  return svg;
}

/** @type {Record<string, (block: Spec, send: Send) => HTMLElement[]>} */
export const SIMPLE_BLOCKS = {
  curves: ({ curves, dots, chosen }, send) =>
    curves.map((/** @type {Spec} */ { key, name, formula, detail, path, ranked }) =>
      h(
        "button",
        {
          type: "button",
          name: `curve ${key}`,
          class: ranked ? "fs-curve" : "fs-curve fs-curve-unranked",
          title: formula,
          "aria-pressed": String(key === chosen),
          onclick: () => send({ type: "curve", name: key }),
        },
        thumbnail(path, ranked ? dots : ""),
        h("span", {}, h("strong", {}, name), h("span", {}, detail)),
      ),
    ),
};
