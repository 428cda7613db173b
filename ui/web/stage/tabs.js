// The tabs under the charts, and the blocks that ui/show/tabs fills them with.

import { arrange, button, h, rebuild, write } from "../common/dom.js";
import { controlsFor } from "../controls/controls.js";
import { PointsTable } from "../controls/points_table.js";
import { Slider } from "../controls/slider.js";

/** @typedef {import("./stage.js").Stage} Stage */
/** @typedef {{element: HTMLElement, update(block: Spec): void}} Block */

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
const SIMPLE = {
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
  predict({ names, texts }, send) {
    const ask = () => send({ type: "predict", texts: inputs.map((input) => input.value) });
    /** @type {HTMLInputElement[]} */
    const inputs = texts.map((/** @type {string} */ value, /** @type {number} */ at) =>
      h("input", { type: "text", size: 10, name: `predict ${at}`, value, onchange: ask }),
    );
    return [
      h("strong", {}, "Predict at"),
      ...inputs.map((input, at) => h("label", {}, `${names[at]} =`, input)),
    ];
  },
};

/** A list of blocks, each kept for as long as its kind stays in the same place. */
class Group {
  /** @type {Map<string, Block>} */
  #blocks = new Map();
  element = h("div", { class: "fs-group" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {string} type @returns {Block} */
  #make(type) {
    const Kind = { group: Group, hand: ByHand, points: PointsTable }[type];
    if (Kind) return new Kind(this.stage);
    const element = h("div", { class: `fs-block-${type}` });
    return {
      element,
      update: (block) => rebuild(element, block, () => SIMPLE[type](block, this.stage.send)),
    };
  }

  /** @param {Spec} group */
  update({ blocks }) {
    const before = this.#blocks;
    this.#blocks = new Map();
    const elements = blocks.map((/** @type {Spec} */ spec, /** @type {number} */ at) => {
      if (spec.type === "chart") return this.stage.chartFor(/** @type {ChartSpec} */ (spec));
      const key = `${spec.type} ${at}`;
      const block = before.get(key) ?? this.#make(spec.type);
      this.#blocks.set(key, block);
      block.update(spec);
      return block.element;
    });
    arrange(this.element, elements);
  }
}

export class Details {
  #tabs = h("nav", { class: "fs-tabs", "aria-label": "Details" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.panel = new Group(stage);
    this.panel.element.classList.add("fs-panel");
    this.element = h("div", { class: "fs-details" }, this.#tabs, this.panel.element);
  }

  /** @param {Show} show */
  update({ details }) {
    const { tabs, open, blocks } = details ?? { tabs: [], open: "none", blocks: [] };
    const { dataset } = this.stage.root;
    const opened =
      dataset.panel !== undefined && dataset.panel !== open && this.#tabs.contains(document.activeElement);
    dataset.panel = open;
    /** @param {string} key */
    const toggle = (key) => () =>
      this.stage.send({
        type: "set",
        values: { "view.panel": key === open ? "none" : key, "view.pause": null },
      });
    rebuild(this.#tabs, [tabs, open], () =>
      tabs.map(([key, name]) => button(name, toggle(key), { "aria-expanded": String(key === open) })),
    );
    this.panel.update({ blocks });
    if (opened) this.panel.element.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
}
