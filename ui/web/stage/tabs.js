// The tabs beside the charts, each a list of the blocks that ui/show/tabs describes.

import { arrange, button, h, rebuild } from "../common/dom.js";
import { BLOCKS, SIMPLE_BLOCKS } from "./blocks.js";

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
    const [{ stage }, Kind] = [this, type === "group" ? Group : BLOCKS[type]];
    if (Kind) return new Kind(stage);
    const element = h("div", { class: `fs-block-${type}` });
    return {
      element,
      update: (block) =>
        rebuild(element, [block, stage.theme.key], () => SIMPLE_BLOCKS[type](block, stage.send, stage)),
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
  #parts = h("nav", { class: "fs-parts", "aria-label": "Explore" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.panel = new Group(stage);
    this.panel.element.classList.add("fs-panel");
    const row = h("div", { class: "fs-tab-row" }, this.#tabs, this.#parts);
    this.element = h("div", { class: "fs-details" }, row, this.panel.element, stage.status.scoreboard);
  }

  /** @param {Show} show */
  update({ details, runners, stepSize }) {
    const { tabs = [], parts = [], open = "none", blocks = [] } = details ?? {};
    const { root, send, status, aside } = this.stage;
    root.dataset.panel = open;
    /** @param {HTMLElement} row @param {string[][]} choices */
    const fill = (row, choices) =>
      rebuild(row, [choices, open], () =>
        choices.map(([key, name]) =>
          button(name, () => send({ type: "set", values: { "view.panel": key, "view.pause": null } }), {
            "aria-expanded": String(key === open),
          }),
        ),
      );
    fill(this.#tabs, tabs);
    fill(this.#parts, parts.some(([key]) => key === open) ? parts : []);
    this.panel.update({ blocks });
    // The run in words is the Outcome tab. Where a large race or another tab has that room, it stands under the sliders.
    const home = open === "none" && runners.length < (stepSize ? 3 : 2) ? this.element : aside;
    if (status.element.parentElement !== home) home.append(status.element);
  }
}
