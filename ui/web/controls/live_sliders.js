// A slider for each declared number that ui/show/sliders.py describes.

import { arrange, h } from "../common/dom.js";
import { Slider } from "./slider.js";

export class LiveSliders {
  /** @type {Map<string, {element: HTMLElement, slider: Slider}>} */
  #rows = new Map();
  element = h("div", { class: "fs-sliders" });

  /** @param {import("../stage/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {LiveSlider} spec */
  #row({ field, label, help, log }) {
    const slider = new Slider(this.stage, label, log, (text) => ({ type: "typed", field, text }));
    const attributes = { class: "fs-slider", title: help, "data-field": field };
    return { slider, element: h("div", attributes, h("span", {}, label), slider.box, slider.range) };
  }

  /** @param {LiveSlider[]} specs */
  update(specs) {
    const before = this.#rows;
    const rows = specs.map((spec) => {
      const key = `${spec.field} ${spec.label} ${spec.log}`;
      const row = before.get(key) ?? this.#row(spec);
      row.slider.update(spec, spec.automatic ? 3 : 12);
      row.element.toggleAttribute("data-automatic", spec.automatic);
      return /** @type {const} */ ([key, row]);
    });
    if (this.stage.dragging) return; // None may come or go under a pointer that is down.
    this.#rows = new Map(rows);
    arrange(
      this.element,
      rows.map(([, { element }]) => element),
    );
  }
}
