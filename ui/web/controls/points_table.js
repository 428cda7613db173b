// The editable table of points. Each edit is a gesture of its own, so quick edits cannot undo one another.

import { arrange, button, h, iconButton, rebuild } from "../common/dom.js";

export class PointsTable {
  #head = h("thead");
  #body = h("tbody");
  #footer = h("div", { class: "fs-row" });
  /** @type {HTMLTableRowElement[]} */
  #rows = [];
  #shape = "";
  #first = 0;
  #removing = false;

  /** @param {import("../stage/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const table = h("table", { "aria-label": "Points" }, this.#head, this.#body);
    this.element = h(
      "div",
      { class: "fs-points", "data-testid": "points-table" },
      h("div", { class: "fs-scroll" }, table),
      this.#footer,
    );
  }

  /** @param {Spec} block */
  update({ names, rows, first, total, page, pages }) {
    const { send, idle, dragging } = this.stage;
    if (!idle && !dragging) return; // What is typed is newer than this.
    this.#removing = false;
    const shape = JSON.stringify([names, first]);
    if (shape !== this.#shape) this.#rows = [];
    [this.#shape, this.#first] = [shape, first];
    rebuild(this.#head, names, () => [
      h("tr", {}, ...["Row", ...names].map((name) => h("th", { scope: "col" }, name)), h("td")),
    ]);
    const shown = page === pages - 1 ? [...rows, []] : rows;
    this.#rows = shown.map((/** @type {string[]} */ cells, /** @type {number} */ at) => {
      const row = this.#rows[at] ?? this.#newRow(at, names);
      row.classList.toggle("fs-new", !cells.length);
      row.querySelectorAll("input").forEach((input, column) => {
        const text = cells[column] ?? "";
        if (input.value !== text && !input.hasAttribute("data-typing")) input.value = text;
        input.placeholder = cells.length ? "blank" : "new";
      });
      return row;
    });
    arrange(this.#body, this.#rows);
    rebuild(this.#footer, [total, page, pages], () => [
      h("span", { class: "fs-muted fs-grow" }, "Type, or paste cells from a spreadsheet."),
      page > 0 && button("Earlier rows", () => send({ type: "page", page: page - 1 })),
      page < pages - 1 && button("Later rows", () => send({ type: "page", page: page + 1 })),
      total > 0 && button("Clear all", () => send({ type: "clear" })),
    ]);
  }

  /** Until Python has answered, the rows on show have the wrong numbers for a second removal. @param {number} row */
  #remove(row) {
    if (!this.#removing) this.stage.send({ type: "remove", row, whole: true });
    this.#removing = true;
  }

  /** @param {number} at @param {string[]} names */
  #newRow(at, names) {
    const row = this.#first + at;
    const remove = iconButton("close", `Remove row ${row + 1}`, () => this.#remove(row));
    remove.tabIndex = -1; // Tab goes from cell to cell; Ctrl+Delete removes a row from the keyboard.
    const cells = names.map((name, column) => h("td", {}, this.#newCell(at, column, names, name)));
    return h("tr", {}, h("th", { scope: "row" }, String(row + 1)), ...cells, h("td", {}, remove));
  }

  /** @param {number} at @param {number} column @param {string[]} names @param {string} name */
  #newCell(at, column, names, name) {
    const row = this.#first + at;
    const input = h("input", { type: "text", autocomplete: "off", "aria-label": `${name}, row ${row + 1}` });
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
        this.#rows.push(this.#body.appendChild(this.#newRow(at + 1, names)));
        this.#rows[at + 1].classList.add("fs-new");
      }
    };
    input.onchange = () => enter(input.value);
    input.onblur = () => input.removeAttribute("data-typing");
    input.onpaste = (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      if (!/[\t\n]/.test(text.replace(/\r?\n$/, ""))) return;
      event.preventDefault();
      enter(text);
    };
    input.onkeydown = (event) => {
      if (event.key === "Delete" && event.ctrlKey) this.#remove(row);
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
