// The top of the page: the name, a line on what this is, and the three ways in.

import { drawing, h, icon } from "../common/dom.js";

/** As in icon.svg. @type {Picture} */
const MARK = [
  ["tile", "M8 0h16a8 8 0 018 8v16a8 8 0 01-8 8H8a8 8 0 01-8-8V8a8 8 0 018-8z"],
  ["bowl", "M4.5 7C7 20 11 26.5 16 26.5S25 20 27.5 7"],
  ["steps", "M8.5 8.5l14 4.5-10.5 4.5 4 4"],
  ["end", "M16 21.5h0"],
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

/** @param {import("./stage.js").Stage} stage */
export function masthead(stage) {
  const ways = WAYS.map(([name, label, picture]) =>
    h(
      "button",
      {
        type: "button",
        name: label,
        "aria-haspopup": "dialog",
        onclick: () => stage.send({ type: "dialog", name }),
      },
      icon(picture),
      label,
    ),
  );
  return h(
    "header",
    { class: "fs-masthead", tabindex: -1 },
    brand(),
    h("p", {}, "Fit a curve to data, and watch gradient descent find it."),
    h("nav", { "aria-label": "Ways in" }, ...ways),
  );
}
