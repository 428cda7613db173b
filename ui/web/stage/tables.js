// The tables of results (see ui/show/grids.py) and of pinned fits.

import { swatch } from "../charts/canvas.js";
import { button, div, h, once, rebuild } from "../common/dom.js";
import { controlsFor } from "../controls/controls.js";

/** @typedef {{name: string, detail: string, mark: string, control: Control | null}} Heading */

/** A table whose columns go on in a further band below, where they do not fit side by side. */
export class Grid {
  #table = h("table");
  element = div("fs-grid", this.#table);
  /** @type {Spec} */
  #block = { columns: [], rows: [] };
  /** The columns in a band. */
  #across = 1;
  #width = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    // A frame later, since an observer may not resize what it observes.
    const sizes = new ResizeObserver(() =>
      requestAnimationFrame(() => this.#fit(this.element.clientWidth !== this.#width)),
    );
    for (const each of [this.element, this.#table]) sizes.observe(each);
  }

  /** @param {Spec} block */
  update(block) {
    const held = this.stage.dragging && block.columns.length === this.#block.columns.length;
    this.#block = block;
    this.#table.ariaLabel = block.title;
    if (held) return this.#draw();
    this.#across = block.columns.length;
    this.#draw();
    queueMicrotask(() => this.#fit(false));
  }

  /** @param {boolean} afresh Whether more columns than before may fit. */
  #fit(afresh) {
    const count = this.#block.columns.length;
    const overflows = () => this.#table.offsetWidth > this.#width + 1;
    this.#width = this.element.clientWidth;
    if (!this.#width) return;
    if (afresh) {
      this.#across = count;
      this.#draw();
    }
    while (this.#across > 1 && overflows()) {
      // The bands are as even as they can be.
      this.#across = Math.ceil(count / Math.ceil(count / (this.#across - 1)));
      this.#draw();
    }
    if (overflows()) this.#table.classList.add("fs-tight");
  }

  #draw() {
    const [{ columns }, across] = [this.#block, this.#across];
    this.#table.classList.remove("fs-tight");
    rebuild(this.#table, [this.#block, across, this.stage.theme.key], () =>
      Array.from({ length: Math.ceil(columns.length / across) }, (_, band) => this.#band(band * across)),
    );
  }

  /** @param {number} first */
  #band(first) {
    const { columns, rows, cells, caption = "", lead = 0, derived = -1 } = this.#block;
    /** @template T @param {T[]} all */
    const own = (all) => all.slice(first, first + this.#across);
    /** @param {string} text @param {number} at */
    const cell = (text, at) => {
      const [main, ...lesser] = text.split("\n");
      return h(
        "td",
        {},
        h(first + at < lead ? "strong" : "span", {}, main),
        ...lesser.map((line) => h("small", {}, line)),
      );
    };
    const names = own(columns).map((each) => this.#heading(each, "col"));
    return h(
      "tbody",
      {},
      h("tr", { class: "fs-grid-names" }, h("td", {}, caption), ...names),
      ...rows.map((/** @type {Heading} */ row, /** @type {number} */ at) =>
        h(
          "tr",
          { class: at === derived && "fs-derived" },
          this.#heading(row, "row"),
          ...own(cells[at]).map(cell),
        ),
      ),
    );
  }

  /** @param {Heading} heading @param {string} scope */
  #heading({ name, detail, mark, control }, scope) {
    // A long term breaks at a sign, and not inside a number.
    const parts = name.split(/(?<=[*/_(])/).flatMap((part, at) => [at > 0 && h("wbr"), part]);
    return h(
      "th",
      { scope, title: detail || null },
      mark && swatch(this.stage.theme, mark, 0),
      ...parts,
      detail && h("small", {}, detail),
      ...controlsFor(control ? [control] : [], this.stage.send),
    );
  }
}

/** Pinned fits. Each takes two lines: its name, and under that its figures. @param {Spec} block @param {Stage} stage */
export function comparison({ head, rows }, { send, theme }) {
  /** @param {Spec} row */
  const lines = ({ label, pin, shown, swatch: kind, name, detail, cells, lowest }) => {
    const show = () => send({ type: "use-pin", id: pin });
    const unpin = once(() => send({ type: "unpin", id: pin }));
    const title = h(
      "div",
      {},
      h("strong", {}, label),
      kind && swatch(theme, kind, 0),
      h("span", { title: name }, name, detail && h("small", {}, ` (${detail})`)),
      pin !== null && !shown && button("Show", show, { "aria-label": `Show fit ${label}` }),
      pin !== null && button("Unpin", unpin, { "aria-label": `Unpin fit ${label}` }),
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
