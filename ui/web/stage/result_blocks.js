// The tables of the Results tab.

import { h } from "../common/dom.js";
import { controlsFor } from "../controls/controls.js";

/** @param {string} title @param {...(HTMLElement | false)} parts */
function scrolling(title, ...parts) {
  return h(
    "div",
    { class: "fs-scroll", tabindex: 0, role: "group", "aria-label": title },
    h("table", {}, ...parts),
  );
}

/** @param {string[]} cells The first names the row. */
function row([name, ...cells]) {
  // A long term breaks at a sign, and not inside a number.
  const parts = name.split(/(?<=[*/_(])/).flatMap((part, at) => [at > 0 && h("wbr"), part]);
  return h("tr", {}, h("th", { scope: "row" }, ...parts), ...cells.map((cell) => h("td", {}, cell)));
}

/** @param {string[]} names */
function head(names) {
  return h(
    "thead",
    {},
    h("tr", {}, ...names.map((name) => (name ? h("th", { scope: "col" }, name) : h("td")))),
  );
}

/** @type {Record<string, (block: Spec, send: Send) => HTMLElement[]>} */
export const SIMPLE_BLOCKS = {
  coefficients(block, send) {
    /** @param {{title: string, derived: boolean, rows: string[][]}} section */
    const body = ({ title, derived, rows }) =>
      h(
        "tbody",
        {},
        title &&
          h(
            "tr",
            {},
            h("th", { scope: "rowgroup", colspan: block.head.length, class: derived && "fs-muted" }, title),
          ),
        ...rows.map(row),
      );
    return [
      h(
        "div",
        { class: "fs-row" },
        h("h3", { class: "fs-grow" }, block.title),
        ...controlsFor([block.switch], send),
      ),
      scrolling(block.title, head(block.head), ...block.sections.map(body)),
    ];
  },
  figures({ title, groups, rows }) {
    if (!rows.length) return [];
    const body = h("tbody", {}, ...rows.map(row));
    return [h("h3", {}, title), scrolling(title, groups.length > 0 && head(["", ...groups, ""]), body)];
  },
};
