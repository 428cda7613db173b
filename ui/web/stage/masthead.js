// The top of the page: the name, a line on what this is, and the three ways in.

import { drawing, h, icon } from "../common/dom.js";

/** As in icon.svg. @type {Picture} */
const MARK = [
  ["tile", "M8 0h16a8 8 0 018 8v16a8 8 0 01-8 8H8a8 8 0 01-8-8V8a8 8 0 018-8z"],
  ["bowl", "M27.5 11.5c1.9 4.1-1.7 9.5-8.1 12.4S6.4 25.6 4.5 21.5 6.2 12 12.6 9.1s13-1.7 14.9 2.4"],
  ["steps", "M25.5 6.5L23 21l-4.5-9.5-2.5 9-3-5.5-2 4"],
  ["end", "M10.5 19.3h0"],
];
/** @type {[string, string, Parameters<typeof icon>[0]][]} */
const WAYS = [
  ["data", "Your data", "table"],
  ["lessons", "Lessons", "book"],
  ["examples", "Examples", "curve"],
];

export function mark() {
  return drawing("fs-logo", "0 0 32 32", MARK);
}

export function brand() {
  return h("h1", { class: "fs-brand" }, mark(), "Fitscape");
}

/** @param {Stage} stage */
export function waysIn(stage) {
  const ways = WAYS.map(([name, label, picture]) =>
    h(
      "button",
      { name: label, "aria-haspopup": "dialog", onclick: () => stage.send({ type: "dialog", name }) },
      icon(picture),
      label,
    ),
  );
  return h("nav", { class: "fs-ways", "aria-label": "Ways in" }, ...ways);
}

/** @param {HTMLElement} ways */
export function masthead(ways) {
  return h(
    "header",
    { class: "fs-masthead", tabindex: -1 },
    brand(),
    h("p", {}, "Fit a curve to data, and watch gradient descent find it."),
    ways,
  );
}
