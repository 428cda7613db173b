// The tabs beside the charts, each a list of the blocks that ui/show/tabs describes.

import { arrange, button, h, rebuild } from "../common/dom.js";
import { BLOCKS, SIMPLE_BLOCKS } from "./registry.js";

/** @typedef {import("./stage.js").Stage} Stage */

/** A list of blocks, each kept for as long as its kind stays in the same place. */
export class Group {
  /** @type {Map<string, Block>} */
  #blocks = new Map();
  element = h("div", { class: "fs-group" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {string} type @returns {Block} */
  #make(type) {
    const Kind = type === "group" ? Group : BLOCKS[type];
    if (Kind) return new Kind(this.stage);
    const element = h("div", { class: `fs-block-${type}` });
    return {
      element,
      update: (block) =>
        rebuild(element, block, () => SIMPLE_BLOCKS[type](block, this.stage.send, this.stage)),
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
  update({ details, mode }) {
    const { tabs, open, blocks } = details ?? { tabs: [], open: "none", blocks: [] };
    const { dataset } = this.stage.root;
    const opened =
      dataset.panel !== undefined && dataset.panel !== open && this.#tabs.contains(document.activeElement);
    dataset.panel = open;
    /** @param {string} key */
    const toggle = (key) => () =>
      this.stage.send({
        type: "set",
        values: { "view.panel": key === open && mode !== "fit" ? "none" : key, "view.pause": null },
      });
    rebuild(this.#tabs, [tabs, open, mode], () =>
      tabs.map(([key, name]) => button(name, toggle(key), { "aria-expanded": String(key === open) })),
    );
    this.panel.update({ blocks });
    if (opened) this.panel.element.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
}
