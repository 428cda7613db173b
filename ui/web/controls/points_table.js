// The editable table of points. Each edit is a gesture of its own, so quick edits cannot undo one another.

import { arrange, button, h, iconButton, rebuild, write } from "../common/dom.js";
import { FileLines } from "./file_lines.js";

/** @typedef {{name: string, role: string, fixed: boolean}} Column */

/** @param {number} value */
const count = (value) => value.toLocaleString("en");

export class PointsTable {
  #bar = h("div", { class: "fs-row" });
  #head = h("thead");
  #body = h("tbody");
  #footer = h("div", { class: "fs-row" });
  /** @type {HTMLTableRowElement[]} */
  #rows = [];
  /** @type {Column[]} */
  #columns = [];
  /** The sheet's rows that are drawn but not fitted. @type {Set<number>} */
  #leftOut = new Set();
  #shape = "";
  #first = 0;
  #locked = false;
  #removing = false;

  /** @param {import("../stage/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.lines = new FileLines(stage);
    const table = h("table", { "aria-label": "Points" }, this.#head, this.#body);
    this.points = h(
      "div",
      { class: "fs-points", "data-testid": "points-table" },
      this.#bar,
      h("div", { class: "fs-scroll" }, table),
      this.#footer,
    );
    this.element = h("div", { class: "fs-table-tab" }, this.points);
  }

  /** @param {Spec} block */
  update(block) {
    const { idle, dragging, show } = this.stage;
    const { editing = false, hasLines = false, file = null } = show.table ?? {};
    arrange(this.element, [file ? this.lines.element : this.points]);
    if (file) return this.lines.update(file);
    if (!idle && !dragging) return; // What is typed is newer than this.
    this.#removing = false;
    this.#locked = block.real && !editing;
    this.points.toggleAttribute("data-locked", this.#locked);
    this.#showBar(block.real, editing, hasLines);
    this.#showRows(block);
    this.#showFooter(block);
  }

  /** @param {boolean} real @param {boolean} editing @param {boolean} hasLines */
  #showBar(real, editing, hasLines) {
    const { send } = this.stage;
    const onchange = () => send({ type: "set", values: { "view.editing": !editing } });
    const unlock = () => h("input", { type: "checkbox", name: "editing", checked: editing, onchange });
    const hint = this.#locked ? "Measured data is locked." : "Type, or paste from a spreadsheet.";
    rebuild(this.#bar, [real, editing, hasLines], () => [
      real && h("label", {}, unlock(), "Edit points"),
      h("span", { class: "fs-muted fs-grow" }, hint),
      hasLines && button("File lines", () => send({ type: "file lines", open: true })),
    ]);
  }

  /** @param {Spec} block */
  #showRows({ columns, rows, sheetRows, sheetLength, leftOut, first, page, pages }) {
    const shape = JSON.stringify([columns, first]);
    if (shape !== this.#shape) this.#rows = [];
    [this.#shape, this.#first, this.#columns, this.#leftOut] = [shape, first, columns, new Set(leftOut)];
    /** @param {Column} column */
    const heading = ({ name, role }) =>
      h("th", { scope: "col" }, name, name !== role && h("small", {}, role));
    rebuild(this.#head, columns, () => [
      h(
        "tr",
        {},
        h("th", { scope: "col" }, "Row"),
        ...columns.map(heading),
        h("th", { scope: "col" }, "Fit"),
        h("td"),
      ),
    ]);
    const shown = page === pages - 1 && !this.#locked ? [...rows, []] : rows;
    this.#rows = shown.map((/** @type {string[]} */ cells, /** @type {number} */ at) => {
      const row = this.#rows[at] ?? this.#newRow(at);
      this.#fill(row, sheetRows[at] ?? sheetLength, cells);
      return row;
    });
    arrange(this.#body, this.#rows);
  }

  /** @param {HTMLTableRowElement} row @param {number} sheetRow @param {string[]} cells None for a new row. */
  #fill(row, sheetRow, cells) {
    const number = String(sheetRow + 1);
    const leftOut = this.#leftOut.has(sheetRow);
    row.classList.toggle("fs-new", !cells.length);
    row.classList.toggle("fs-left-out", leftOut);
    row.dataset.row = String(sheetRow);
    write(row.cells[0], number);
    for (const [column, input] of row.querySelectorAll("input").entries()) {
      const { name, fixed } = this.#columns[column];
      input.dataset.entered = cells[column] ?? "";
      if (input.value !== input.dataset.entered && !input.hasAttribute("data-typing"))
        input.value = input.dataset.entered;
      input.placeholder = cells.length ? "blank" : "new";
      input.readOnly = this.#locked || fixed;
      input.ariaLabel = `${name}, row ${number}`;
    }
    const [use, remove] = row.querySelectorAll("button");
    use.ariaChecked = String(!leftOut);
    use.ariaLabel = `Fit row ${number}`;
    use.title = leftOut ? "Left out. Click to put it back." : "Click to leave it out of the fit.";
    remove.ariaLabel = remove.title = `Remove row ${number}`;
  }

  /** @param {Spec} block */
  #showFooter({ rows, first, total, page, pages, leftOut }) {
    const { send } = this.stage;
    const place = pages > 1 && rows.length ? `${count(first + 1)} to ${count(first + rows.length)} of ` : "";
    const without = leftOut.length ? `, ${leftOut.length} left out` : "";
    const summary = `${place}${count(total)} ${total === 1 ? "point" : "points"}${without}`;
    rebuild(this.#footer, [summary, page, pages, this.#locked], () => [
      h("span", { class: "fs-muted fs-grow" }, summary),
      page > 0 && button("Earlier rows", () => send({ type: "page", page: page - 1 })),
      page < pages - 1 && button("Later rows", () => send({ type: "page", page: page + 1 })),
      total > 0 && !this.#locked && button("Clear all", () => send({ type: "clear" })),
    ]);
  }

  /** @param {HTMLElement} row */
  #toggle(row) {
    const sheetRow = Number(row.dataset.row);
    if (!this.#leftOut.delete(sheetRow)) this.#leftOut.add(sheetRow);
    const rows = [...this.#leftOut].sort((one, other) => one - other);
    this.stage.send({ type: "set", values: { "pick.left_out": rows }, whole: true });
  }

  /** Until Python has answered, the rows on show have the wrong numbers for a second removal. @param {number} row */
  #remove(row) {
    if (this.#locked) return;
    if (!this.#removing) this.stage.send({ type: "remove", row, whole: true });
    this.#removing = true;
  }

  /** @param {number} at */
  #newRow(at) {
    const row = h("tr", {}, h("th", { scope: "row" }));
    const use = h("button", {
      type: "button",
      role: "checkbox",
      class: "fs-plain fs-use",
      onclick: () => this.#toggle(row),
    });
    const remove = iconButton("close", "Remove row", () => this.#remove(this.#first + at));
    // Tab goes from cell to cell. From the keyboard, Ctrl+Enter leaves a row out and Ctrl+Delete removes it.
    use.tabIndex = remove.tabIndex = -1;
    const cells = this.#columns.map((_, column) => this.#newCell(at, column));
    row.append(...[...cells, use, remove].map((content) => h("td", {}, content)));
    return row;
  }

  /** @param {number} at @param {number} column */
  #newCell(at, column) {
    const row = this.#first + at;
    const input = h("input", { type: "text", autocomplete: "off", spellcheck: "false", size: 1 });
    /** @param {string} text */
    const enter = (text) => {
      input.removeAttribute("data-typing");
      this.stage.send({ type: "cells", row, column, text, whole: true });
    };
    input.onfocus = () => input.select();
    input.oninput = () => {
      input.toggleAttribute("data-typing", true);
      // A fast typist gets to the next row before Python has made it.
      if (at === this.#rows.length - 1 && this.#rows[at].classList.contains("fs-new")) {
        this.#rows.push(this.#body.appendChild(this.#newRow(at + 1)));
        this.#fill(this.#rows[at + 1], Number(this.#rows[at].dataset.row) + 1, []);
      }
    };
    input.onchange = () => input.hasAttribute("data-typing") && enter(input.value);
    input.onblur = () => input.removeAttribute("data-typing");
    input.onpaste = (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      if (!/[\t\n]/.test(text.replace(/\r?\n$/, ""))) return;
      event.preventDefault();
      enter(text);
    };
    input.onkeydown = (event) => {
      const command = event.ctrlKey || event.metaKey;
      // The browser's own undo would go on to change the text of other cells, and not the points.
      if (input.hasAttribute("data-typing") && (event.key === "Escape" || (command && event.key === "z"))) {
        event.preventDefault();
        event.stopPropagation();
        input.removeAttribute("data-typing");
        input.value = input.dataset.entered ?? "";
      }
      if (command && event.key === "Delete") this.#remove(row);
      if (command && event.key === "Enter" && input.closest("tr:not(.fs-new)"))
        return this.#toggle(this.#rows[at]);
      const way = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!way) return;
      event.preventDefault();
      const next = this.#rows[at + way]?.querySelectorAll("input")[column];
      if (next) next.focus();
      else input.blur();
    };
    return input;
  }
}
