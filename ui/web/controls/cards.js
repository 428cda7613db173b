// Things to choose from, each with a small picture: see `card` in ui/show/controls.py.

import { drawing, h, icon } from "../common/dom.js";

/** @param {Picture} picture In the box of ui/show/thumbnails.py. */
export function pictureOf(picture) {
  return drawing("fs-picture", "0 0 96 48", picture);
}

/** @param {Spec} card @param {Send} send */
export function cardFor({ label, gesture, help, picture = [], chosen, badge, finished }, send) {
  // The label alone names it. A screen reader has the rest as its description.
  const aside = { "aria-hidden": "true" };
  return h(
    "button",
    {
      type: "button",
      class: "fs-choice",
      name: label,
      "aria-description": [badge, finished && "Finished", help].filter(Boolean).join(". "),
      "aria-current": chosen && "true",
      onclick: () => send(gesture),
    },
    picture.length > 0 && pictureOf(picture),
    finished && h("span", { class: "fs-finished", ...aside }, icon("tick"), "Finished"),
    h(
      "span",
      {},
      h("strong", {}, badge && h("span", { class: "fs-badge", ...aside }, badge), label),
      help && h("small", aside, help),
    ),
  );
}
