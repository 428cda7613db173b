// Draws a description of controls (ui/show/controls.py), for the drawer and for dialogs.

import { arrange, button, h, rebuild } from "../common/dom.js";
import { BLOCKS, SIMPLE_BLOCKS } from "../stage/blocks.js";
import { cardFor, controlsFor } from "./controls.js";

/** @typedef {{element: HTMLElement, update?: (item: Spec) => void}} Made */

export class Items {
  element = h("div", { class: "fs-items" });
  /** Each item's element by its place in the description, so that a reply disturbs no other. @type {Map<string, Made>} */
  #made = new Map();
  /** @type {Send} */
  #send = (gesture) => this.stage.send({ ...gesture, boxed: true });

  /** @param {Stage} stage @param {Send} choose What a card sends with. */
  constructor(stage, choose = stage.send) {
    this.stage = stage;
    this.choose = choose;
  }

  /** @param {Spec[]} items */
  update(items) {
    const before = this.#made;
    this.#made = new Map();
    this.#fill(this.element, items, "", before);
  }

  /** @param {HTMLElement} parent @param {Spec[]} items @param {string} path @param {Map<string, Made>} before */
  #fill(parent, items, path, before) {
    const { stage } = this;
    const elements = items.map((item, at) => {
      const key = `${path}/${item.type} ${item.field ?? ((item.type !== "card" && item.label) || at)}`;
      const made = before.get(key) ?? this.#make(item);
      const { element } = made;
      this.#made.set(key, made);
      if (item.items)
        this.#fill(/** @type {HTMLElement} */ (element.lastElementChild), item.items, key, before);
      else if (made.update) made.update(item);
      // A refused choice leaves the description as it was, and has to be taken back all the same.
      else if (stage.idle || !element.firstChild)
        rebuild(element, [item, item.refusal && stage.show.take], () => this.#leaf(item));
      return element;
    });
    arrange(parent, elements);
  }

  /** @param {Spec} item @returns {Made} */
  #make(item) {
    if (item.items) return { element: holder(item) };
    const Kind = BLOCKS[item.type];
    return Kind ? new Kind(this.stage) : { element: h("div", { class: `fs-item-${item.type}` }) };
  }

  /** @param {Spec} item */
  #leaf(item) {
    const { stage } = this;
    switch (item.type) {
      case "control":
        return controlsFor([/** @type {Control} */ (item)], this.#send, true);
      case "card":
        return [cardFor(item, this.choose)];
      case "button": {
        const look = item.primary ? "fs-primary" : item.small && "fs-link";
        return [button(item.label, () => stage.send(item.gesture), { title: item.help, class: look })];
      }
      default:
        return SIMPLE_BLOCKS[item.type](item, stage.send, stage);
    }
  }
}

/** Its last child takes its items. @param {Spec} item */
function holder({ type, label, open }) {
  const items = h("div", { class: type === "gallery" ? "fs-gallery" : "fs-items" });
  if (type === "row") return h("div", { class: "fs-items-row" }, items);
  if (type === "section" || type === "gallery") return h("section", {}, label && h("h2", {}, label), items);
  return h("details", { class: "fs-fold", open }, h("summary", {}, label), items);
}
