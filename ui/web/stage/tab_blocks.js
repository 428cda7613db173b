// The blocks of the tabs that judge a fit: a sentence with its buttons, and the table of pinned fits.

import { swatch } from "../charts/swatch.js";
import { button, h, once } from "../common/dom.js";

/** @typedef {import("./stage.js").Stage} Stage */

/** @param {Spec} block @param {Send} send */
function actions({ text, detail, buttons }, send) {
  /** @param {Spec} spec */
  const press = ({ label, gesture, primary, disabled }) =>
    button(label, () => send(gesture), { class: primary && "fs-primary", disabled });
  return [
    h("p", { role: "status" }, h("strong", {}, text), detail && ` ${detail}`),
    h("div", { class: "fs-row" }, ...buttons.map(press)),
  ];
}

/** Each fit takes two lines: its name, and under that its figures. @param {Spec} block @param {Send} send @param {Stage} stage */
function comparison({ head, rows }, send, stage) {
  /** @param {Spec} row */
  const lines = ({ label, pin, shown, swatch: kind, name, detail, cells, lowest }) => {
    const buttons = pin !== null && [
      !shown &&
        button("Show", () => send({ type: "use-pin", id: pin }), { "aria-label": `Show fit ${label}` }),
      button(
        "Unpin",
        once(() => send({ type: "unpin", id: pin })),
        { "aria-label": `Unpin fit ${label}` },
      ),
    ];
    const title = h(
      "div",
      {},
      h("strong", {}, label),
      kind && swatch(stage.theme, kind, 0),
      h("span", { title: name }, name, detail && h("small", {}, ` (${detail})`)),
      ...(buttons || []),
    );
    const figures = cells.map((/** @type {string} */ cell, /** @type {number} */ at) =>
      h("td", {}, lowest[at] ? h("strong", { title: "The lowest" }, cell) : cell),
    );
    return h(
      "tbody",
      { "data-shown": shown },
      h("tr", {}, h("th", { colspan: head.length, scope: "rowgroup" }, title)),
      h("tr", {}, ...figures),
    );
  };
  const names = head.map((/** @type {string} */ name) => h("th", { scope: "col" }, name));
  return [
    h("table", { "aria-label": "Fits compared" }, h("thead", {}, h("tr", {}, ...names)), ...rows.map(lines)),
  ];
}

export const SIMPLE_BLOCKS = { actions, comparison };
