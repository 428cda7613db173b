// Things to choose from, each with a small picture: see `card` in ui/show/controls.py.

import { drawing, h, icon } from "../common/dom.js";

/** @param {Picture} picture In the box of ui/show/thumbnails.py. */
export function pictureOf(picture) {
  return drawing("fs-picture", "0 0 96 48", picture);
}

/** @param {Spec} card @param {Send} send */
export function cardFor({ label, gesture, help, picture = [], chosen, badge, finished }, send) {
  return h(
    "button",
    {
      type: "button",
      class: "fs-choice",
      name: label,
      "aria-label": label,
      "aria-description": [badge, finished && "Finished", help].filter(Boolean).join(". "),
      "aria-current": chosen && "true",
      onclick: () => send(gesture),
    },
    picture.length > 0 && pictureOf(picture),
    finished && h("span", { class: "fs-finished" }, icon("tick"), "Finished"),
    h(
      "span",
      {},
      h("strong", {}, badge && h("span", { class: "fs-badge" }, badge), label),
      help && h("small", {}, help),
    ),
  );
}
