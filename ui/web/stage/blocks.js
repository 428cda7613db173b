// What tabs are made of.

import { button, h, rebuild, write } from "../common/dom.js";
import { controlsFor } from "../controls/controls.js";
import { PointsTable } from "../controls/points_table.js";
import { Slider } from "../controls/slider.js";

/** @typedef {import("./stage.js").Stage} Stage */

/** Boxes to type in, and Python's answer, which shows only while they hold what it is the answer to. */
class Question {
  /** @type {HTMLInputElement[]} */
  #inputs = [];
  /** @type {string[]} */
  #answered = [];
  /** @type {string[] | null} */
  #sent = null;
  #boxes = h("div", { class: "fs-row" });
  #answer = h("div", { class: "fs-answer-lines", role: "status" });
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
      answer.flatMap((/** @type {Spec} */ line) => SIMPLE_BLOCKS.text(line, send)),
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

/** Blocks that are simply built again when they change. @type {Record<string, (block: Spec, send: Send) => HTMLElement[]>} */
export const SIMPLE_BLOCKS = {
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
export const BLOCKS = { hand: ByHand, points: PointsTable, question: Question };
