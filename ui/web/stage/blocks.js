// What tabs, dialogs and the drawer are made of, by the `type` that Python gives each block.

import { arrange, button, div, h, rebuild, write } from "../common/dom.js";
import { buttonFor, cardFor, controlsFor } from "../controls/controls.js";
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
  #boxes = div("fs-row");
  #answer = h("div", { role: "status" });
  element = div("fs-question", this.#boxes, this.#answer);

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#boxes.oninput = () => this.#hideIfStale();
  }

  /** @param {Spec} block */
  update({ title, gesture, names, texts, answer, blank }) {
    const { idle, send, show } = this.stage;
    const ask = () => {
      this.#sent = this.#inputs.map(({ value }) => value);
      send({ type: gesture, texts: this.#sent });
    };
    rebuild(this.#boxes, [title, gesture, names, blank], () => {
      const attributes = { type: "text", placeholder: blank, spellcheck: "false", onchange: ask };
      this.#inputs = texts.map((/** @type {string} */ value) => h("input", { ...attributes, value }));
      return [
        h("strong", {}, title),
        ...this.#inputs.map((input, at) =>
          h("label", {}, names[at] ? `${names[at]} =` : h("span", { class: "fs-unseen" }, title), input),
        ),
      ];
    });
    rebuild(this.#answer, answer, () =>
      answer.flatMap((/** @type {Spec} */ line) => SIMPLE_BLOCKS.text(line, this.stage)),
    );
    // What was accepted is written as Python read it, as "6" for "6.0". What was not stays, to be mended.
    const accepted = idle && !show.notice && texts.every(Boolean);
    for (const [at, input] of this.#inputs.entries()) {
      const untouched = input.value === (this.#sent ?? this.#answered)[at];
      if (untouched && (accepted || !this.#sent)) input.value = texts[at];
    }
    if (idle) this.#sent = null;
    this.#answered = texts;
    this.#hideIfStale();
  }

  #hideIfStale() {
    this.#answer.hidden = this.#inputs.some(({ value }, at) => value !== this.#answered[at]);
  }
}

/** A slider for each weight, with the loss that they give. */
class ByHand {
  /** @type {Slider[]} */
  #sliders = [];
  #rows = div("fs-hand-rows");
  #score = h("strong", { role: "status" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.best = button("Show me the best", () => stage.send({ type: "best" }));
    this.element = div("fs-hand", this.#rows, div("fs-row", this.#score, this.best));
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
const SIMPLE_BLOCKS = {
  ...UPLOAD_BLOCKS,
  comparison,
  card: (card, stage) => [cardFor(card, stage)],
  button: (spec, { send }) => [buttonFor(spec, send)],
  actions: ({ text, detail, buttons }, { send }) => [
    h("p", { role: "status" }, h("strong", {}, text), detail && ` ${detail}`),
    div("fs-row", ...buttons.map((/** @type {Spec} */ spec) => buttonFor(spec, send))),
  ],
  disclosure: ({ field, label, value }, { send }) => [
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
  controls: ({ controls }, { send }) => controlsFor(controls, send),
  control: (control, { send }) =>
    controlsFor([/** @type {Control} */ (control)], (gesture) => send({ ...gesture, boxed: true }), true),
  table({ title, head, rows }) {
    /** @param {"td" | "th"} tag */
    const row = (tag) => (/** @type {string[]} */ cells) =>
      h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
    const table = h("table", {}, h("thead", {}, row("th")(head)), h("tbody", {}, ...rows.map(row("td"))));
    return [h("div", { class: "fs-scroll", tabindex: 0, role: "group", "aria-label": title }, table)];
  },
};

/** Blocks that keep their elements between updates. @type {Record<string, new (stage: Stage) => Block>} */
const BLOCKS = {
  formula: FormulaBox,
  formulas: Formulas,
  grid: Grid,
  suggestions: Suggestions,
  hand: ByHand,
  points: PointsTable,
  question: Question,
};

/** The classes of a nested list, by the type of the block that holds it. @type {Record<string, string>} */
const LIST_CLASSES = { group: "fs-group", gallery: "fs-gallery" };

/** @param {Spec} spec @param {HTMLElement} list */
function around({ type, label, open }, list) {
  if (type === "group") return list;
  if (type === "row") return div("fs-items-row", list);
  if (type === "section" || type === "gallery") return h("section", {}, label && h("h2", {}, label), list);
  return h("details", { class: "fs-fold", open }, h("summary", {}, label), list);
}

/** Each block keeps its element for as long as it is in the list, so that a reply disturbs no other. */
export class BlockList {
  /** @type {Map<string, Block>} */
  #blocks = new Map();

  /** @param {Stage} stage */
  constructor(stage, classes = "fs-items") {
    this.stage = stage;
    this.element = div(classes);
  }

  /** @param {Spec[]} specs */
  update(specs) {
    const before = this.#blocks;
    this.#blocks = new Map();
    const elements = specs.map((spec, at) => {
      if (spec.type === "chart") return this.stage.chartFor(/** @type {ChartSpec} */ (spec));
      const key = `${spec.type} ${spec.field ?? ((spec.type !== "card" && spec.label) || at)}`;
      const block = before.get(key) ?? this.#make(spec);
      this.#blocks.set(key, block);
      block.update(spec);
      return block.element;
    });
    arrange(this.element, elements);
  }

  /** @param {Spec} first @returns {Block} */
  #make(first) {
    const [{ stage }, { type }] = [this, first];
    if (BLOCKS[type]) return new BLOCKS[type](stage);
    if (!SIMPLE_BLOCKS[type]) {
      const list = new BlockList(stage, LIST_CLASSES[type]);
      return {
        element: around(first, list.element),
        update: (spec) => list.update(spec.items ?? spec.blocks),
      };
    }
    const element = div(`fs-block-${type}`);
    /** @param {Spec} spec */
    const update = (spec) => {
      if (type === "control" && !stage.idle && element.firstChild) return; // What it holds is newer.
      // A refused choice leaves the spec as it was, yet has to be taken back. Swatches have the theme's colours.
      const source = [spec, spec.refusal && stage.show.take, type === "comparison" && stage.theme.key];
      rebuild(element, source, () => SIMPLE_BLOCKS[type](spec, stage));
    };
    return { element, update };
  }
}
