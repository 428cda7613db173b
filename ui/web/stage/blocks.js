// What tabs, dialogs and the drawer are made of, by the `type` that Python gives each block.

import { button, h, rebuild, write } from "../common/dom.js";
import { controlsFor } from "../controls/controls.js";
import { FormulaBox } from "../controls/formula_box.js";
import { PointsTable } from "../controls/points_table.js";
import { Slider } from "../controls/slider.js";
import { Suggestions } from "../controls/suggestions.js";
import { UPLOAD_BLOCKS } from "../controls/your_data.js";
import { Formulas } from "./equations.js";
import { comparison, Grid } from "./tables.js";

/** Boxes to type in, and Python's answer, which shows only while they hold what it is the answer to. */
class Question {
  /** @type {HTMLInputElement[]} */
  #inputs = [];
  /** @type {string[]} */
  #answered = [];
  /** @type {string[] | null} */
  #sent = null;
  #boxes = h("div", { class: "fs-row" });
  #answer = h("div", { role: "status" });
  element = h("div", { class: "fs-question" }, this.#boxes, this.#answer);

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {Spec} block */
  update({ title, gesture, names, texts, answer, blank }) {
    const { idle, send, show } = this.stage;
    const ask = () => {
      this.#sent = this.#inputs.map(({ value }) => value);
      send({ type: gesture, texts: this.#sent });
    };
    rebuild(this.#boxes, [title, gesture, names, blank], () => {
      const attributes = {
        type: "text",
        placeholder: blank,
        spellcheck: "false",
        onchange: ask,
        oninput: () => this.#check(),
      };
      this.#inputs = texts.map((/** @type {string} */ value) => h("input", { ...attributes, value }));
      return [
        h("strong", {}, title),
        ...this.#inputs.map((input, at) =>
          h("label", {}, names[at] ? `${names[at]} =` : h("span", { class: "fs-unseen" }, title), input),
        ),
      ];
    });
    rebuild(this.#answer, answer, () =>
      answer.flatMap((/** @type {Spec} */ line) => SIMPLE_BLOCKS.text(line, send, this.stage)),
    );
    // What was accepted is written as Python read it, as "6" for "6.0". What was not stays, to be mended.
    const accepted = idle && !show.notice && texts.every(Boolean);
    for (const [at, input] of this.#inputs.entries()) {
      const untouched = input.value === (this.#sent ?? this.#answered)[at];
      if (untouched && (accepted || !this.#sent)) input.value = texts[at];
    }
    if (idle) this.#sent = null;
    this.#answered = texts;
    this.#check();
  }

  #check() {
    const current = this.#inputs.every(({ value }, at) => value === this.#answered[at]);
    this.#answer.hidden = !current;
  }
}

class ByHand {
  /** @type {Slider[]} */
  #sliders = [];
  #rows = h("div", { class: "fs-hand-rows" });
  #score = h("strong", { role: "status" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.best = button("Show me the best", () => stage.send({ type: "best" }));
    this.element = h(
      "div",
      { class: "fs-hand" },
      this.#rows,
      h("div", { class: "fs-row" }, this.#score, this.best),
    );
  }

  /** @param {Spec} block */
  update({ sliders, text, best }) {
    /** @type {string[]} */
    const labels = sliders.map((/** @type {Spec} */ { label }) => label);
    rebuild(this.#rows, labels, () => {
      this.#sliders = labels.map(
        (label, weight) =>
          new Slider(this.stage, label, false, (typed) => ({ type: "hand", weight, text: typed })),
      );
      return this.#sliders.flatMap(({ range, box }, at) => [h("span", {}, labels[at]), range, box]);
    });
    for (const [at, slider] of this.#sliders.entries()) slider.update(sliders[at], 8);
    write(this.#score, text);
    this.best.hidden = !best;
  }
}

/** Blocks that are simply built again when they change. @type {Record<string, SimpleBlock>} */
export const SIMPLE_BLOCKS = {
  ...UPLOAD_BLOCKS,
  comparison,
  actions({ text, detail, buttons }, send) {
    /** @param {Spec} spec */
    const press = ({ label, gesture, primary, disabled }) =>
      button(label, () => send(gesture), { class: primary && "fs-primary", disabled });
    return [
      h("p", { role: "status" }, h("strong", {}, text), detail && ` ${detail}`),
      h("div", { class: "fs-row" }, ...buttons.map(press)),
    ];
  },
  disclosure: ({ field, label, value }, send) => [
    button(label, () => send({ type: "set", values: { [field]: !value } }), {
      "aria-expanded": String(value),
    }),
  ],
  text: ({ text, tone }) => [h("p", { class: `fs-${tone}-text` }, text)],
  code: ({ text }) => [h("pre", { tabindex: 0 }, text)],
  squares({ rows }) {
    // The best squares set the scale, so that it holds still until the user's no longer fit.
    const [yours, best] = rows.map((/** @type {[string, Float64Array]} */ [, sides]) =>
      Math.max(...sides, sides.reduce((sum, side) => sum + side, 0) / 4.5),
    );
    const unit = 4.4 / (Math.max(yours, 1.6 * best) || 1);
    return rows.flatMap((/** @type {[string, Float64Array]} */ [name, sides]) => [
      h("span", {}, name),
      h("div", {}, ...Array.from(sides, (side) => h("i", { style: `width: ${unit * side}em` }))),
    ]);
  },
  controls: ({ controls }, send) => controlsFor(controls, send),
  table({ title, head, rows }) {
    /** @param {"td" | "th"} tag */
    const row = (tag) => (/** @type {string[]} */ cells) =>
      h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
    const table = h("table", {}, h("thead", {}, row("th")(head)), h("tbody", {}, ...rows.map(row("td"))));
    return [h("div", { class: "fs-scroll", tabindex: 0, role: "group", "aria-label": title }, table)];
  },
};

/** Blocks that keep their elements between updates. @type {Record<string, new (stage: Stage) => Block>} */
export const BLOCKS = {
  formula: FormulaBox,
  formulas: Formulas,
  grid: Grid,
  suggestions: Suggestions,
  hand: ByHand,
  points: PointsTable,
  question: Question,
};
