// The editable table of points. Each edit is a gesture of its own, so quick edits cannot undo one another.

import { arrange, button, div, h, iconButton, once, rebuild, write } from "../common/dom.js";
import { grouped } from "../common/format.js";
import { newId } from "../hosts/queue.js";
import { FileLines } from "./file_lines.js";

/** @typedef {{name: string, role: string, place: number, fixed: boolean}} Column */

/** Whether Python has yet to make the row. @param {HTMLElement} row */
const isNew = (row) => row.classList.contains("fs-new");

export class PointsTable {
  #bar = div("fs-row");
  #head = h("thead");
  #body = h("tbody");
  #footer = div("fs-row");
  /** @type {HTMLTableRowElement[]} */
  #rows = [];
  /** @type {Column[]} */
  #columns = [];
  /** Their places in the sheet. @type {number[]} */
  #picked = [];
  #shape = "";
  #locked = false;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.lines = new FileLines(stage);
    const table = h("table", { "aria-label": "Points" }, this.#head, this.#body);
    this.points = h(
      "div",
      { class: "fs-points", "data-testid": "points-table" },
      this.#bar,
      div("fs-scroll", table),
      this.#footer,
    );
    this.element = div("fs-table-tab", this.points);
  }

  /** @param {Spec} block */
  update(block) {
    const { idle, dragging, show } = this.stage;
    const { editing = false, hasLines = false, file = null } = show.table ?? {};
    arrange(this.element, [file ? this.lines.element : this.points]);
    if (file) return this.lines.update(file);
    if (!idle && !dragging) return; // What is typed is newer than this.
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
    const hint = this.#locked
      ? "The values are locked. Click a name to change it."
      : "Type, or paste from a spreadsheet.";
    rebuild(this.#bar, [real, editing, hasLines], () => [
      real && h("label", {}, unlock(), "Edit points"),
      h("span", { class: "fs-muted fs-grow" }, hint),
      hasLines && button("File lines", () => send({ type: "file lines", open: true })),
    ]);
  }

  /** @param {Spec} block */
  #showRows({ columns, rows, ids, picked, sheetRows, sheetLength, leftOut, page, pages }) {
    const shape = JSON.stringify([columns, picked]);
    if (shape !== this.#shape) this.#rows = [];
    [this.#shape, this.#columns, this.#picked] = [shape, columns, picked];
    rebuild(this.#head, [columns, this.stage.show.notice], () => [
      h(
        "tr",
        {},
        h("th", { scope: "col" }, "Row"),
        ...columns.map((/** @type {Column} */ column) => this.#heading(column)),
        h("th", { scope: "col" }, "Fit"),
        h("td"),
      ),
    ]);
    // An element stays with its row, so what is being typed in it does too.
    const known = new Map(this.#rows.map((row) => [Number(row.dataset.id), row]));
    const focused = this.#body.querySelector("input:focus")?.closest("td");
    const focusedRow = focused?.closest("tr")?.sectionRowIndex ?? 0;
    const unsent = this.#rows.filter((row) => isNew(row) && !ids.includes(Number(row.dataset.id)));
    this.#rows = rows.map((/** @type {string[]} */ cells, /** @type {number} */ at) => {
      const row = known.get(ids[at]) ?? this.#newRow(ids[at]);
      this.#fill(row, sheetRows[at], cells, leftOut.includes(sheetRows[at]));
      return row;
    });
    if (page === pages - 1 && !this.#locked) {
      const spare = unsent.find((row) => row.matches(":focus-within")) ?? unsent[0] ?? this.#newRow(newId());
      const next =
        spare.querySelector("[data-typing]") && (unsent[unsent.indexOf(spare) + 1] ?? this.#newRow(newId()));
      for (const [at, row] of (next ? [spare, next] : [spare]).entries()) {
        this.#fill(row, sheetLength + at, []);
        this.#rows.push(row);
      }
    }
    arrange(this.#body, this.#rows);
    if (focused && !focused.isConnected)
      (this.#rows[focusedRow] ?? this.#rows.at(-1))?.cells[focused.cellIndex]
        ?.querySelector("input")
        ?.focus();
  }

  /** @param {Column} column */
  #heading({ name, role, place, fixed }) {
    const label = `Rename ${name}`;
    const box = h("input", {
      type: "text",
      size: 1,
      value: name,
      name: `name ${place}`,
      "aria-label": label,
      title: label,
    });
    box.onchange = () => this.stage.send({ type: "rename", column: place, name: box.value });
    return h("th", { scope: "col" }, name !== role && h("small", {}, role), fixed ? name : box);
  }

  /** @param {HTMLTableRowElement} row @param {number} sheetRow @param {string[]} cells None for a new row. */
  #fill(row, sheetRow, cells, leftOut = false) {
    const number = String(sheetRow + 1);
    row.classList.toggle("fs-new", !cells.length);
    row.classList.toggle("fs-left-out", leftOut);
    row.classList.remove("fs-removed");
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
    const place =
      pages > 1 && rows.length ? `${grouped(first + 1)} to ${grouped(first + rows.length)} of ` : "";
    const without = leftOut.length ? `, ${leftOut.length} left out` : "";
    const summary = `${place}${grouped(total)} ${total === 1 ? "point" : "points"}${without}`;
    rebuild(this.#footer, [summary, page, pages, this.#locked], () => [
      h("span", { class: "fs-muted fs-grow" }, summary),
      page > 0 && button("Earlier rows", () => send({ type: "page", page: page - 1 })),
      page < pages - 1 && button("Later rows", () => send({ type: "page", page: page + 1 })),
      total > 0 && !this.#locked && button("Clear all", () => send({ type: "clear" })),
    ]);
  }

  /** @param {HTMLElement} row */
  #toggle(row) {
    const out = row.classList.toggle("fs-left-out");
    this.stage.send({ type: "leave-out", id: Number(row.dataset.id), out, whole: true });
  }

  /** The row stays in its place, struck out, until Python has answered. @param {HTMLElement} row */
  #remove(row) {
    if (this.#locked) return;
    row.classList.add("fs-removed");
    for (const input of row.querySelectorAll("input")) input.readOnly = true;
    this.stage.send({ type: "remove", id: Number(row.dataset.id), whole: true });
  }

  /** @param {number} id */
  #newRow(id) {
    const row = h("tr", { "data-id": id }, h("th", { scope: "row" }));
    const use = h("button", { role: "checkbox", class: "fs-plain fs-use", onclick: () => this.#toggle(row) });
    const remove = iconButton(
      "close",
      "Remove row",
      once(() => this.#remove(row)),
    );
    // Tab goes from cell to cell. From the keyboard, Ctrl+Enter leaves a row out and Ctrl+Delete removes it.
    use.tabIndex = remove.tabIndex = -1;
    const cells = this.#columns.map((_, column) => this.#newCell(row, column));
    row.append(...[...cells, use, remove].map((content) => h("td", {}, content)));
    return row;
  }

  /** @param {HTMLTableRowElement} row @param {number} column */
  #newCell(row, column) {
    const [id, columns] = [Number(row.dataset.id), this.#picked];
    const input = h("input", { type: "text", autocomplete: "off", spellcheck: "false", size: 1 });
    /** @param {string} text */
    const enter = (text) => {
      input.removeAttribute("data-typing");
      this.stage.send({ type: "cells", id, adds: isNew(row), columns, column, text, whole: true });
    };
    input.onfocus = () => input.select();
    input.oninput = () => {
      input.toggleAttribute("data-typing", true);
      // A fast typist gets to the next row before Python has made it.
      if (row === this.#rows.at(-1) && isNew(row)) {
        const next = this.#body.appendChild(this.#newRow(newId()));
        this.#rows.push(next);
        this.#fill(next, Number(row.dataset.row) + 1, []);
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
      if (command && event.key === "Delete" && !event.repeat) this.#remove(row);
      if (command && event.key === "Enter" && !isNew(row)) return this.#toggle(row);
      const way = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!way) return;
      event.preventDefault();
      const next = this.#rows[this.#rows.indexOf(row) + way]?.querySelectorAll("input")[column];
      if (next) next.focus();
      else input.blur();
    };
    return input;
  }
}
