// A range input that refits while it is dragged, beside a box for a typed value.

import { h } from "../common/dom.js";
import { number } from "../common/format.js";
import { newDrag } from "../hosts/courier.js";

const NOTCHES = 400;

export class Slider {
  #drag = "";
  #ends = [0, 1];

  /**
   * @param {import("../stage/stage.js").Stage} stage @param {string} label @param {boolean} log
   * @param {(text: string) => Spec} gesture The gesture that sets a value.
   */
  constructor(stage, label, log, gesture) {
    this.stage = stage;
    this.log = log;
    this.range = h("input", { type: "range", min: 0, max: NOTCHES, "aria-label": label });
    this.box = h("input", { type: "text", inputmode: "decimal", size: 8, "aria-label": `${label}, typed` });
    this.range.oninput = () => {
      this.#drag ||= newDrag();
      stage.dragging = true;
      const value = this.#valueAt(this.range.valueAsNumber / NOTCHES);
      this.box.value = number(value, 12);
      stage.send({ ...gesture(String(value)), drag: this.#drag, dragging: true, whole: true });
    };
    const release = () => {
      if (this.#drag) stage.release();
      this.#drag = "";
    };
    // No change event comes if the thumb is let go where it started.
    for (const event of ["change", "pointerup", "pointercancel"]) this.range.addEventListener(event, release);
    this.box.oninput = () => this.box.toggleAttribute("data-typing", true);
    this.box.onblur = () => this.box.removeAttribute("data-typing");
    this.box.onchange = () => {
      this.box.removeAttribute("data-typing");
      stage.send(gesture(this.box.value));
    };
  }

  /** @param {number} share */
  #valueAt(share) {
    const [low, high] = this.#ends;
    if (this.log) return Number((low * (high / low) ** share).toPrecision(3));
    const unit = 10 ** Math.floor(Math.log10((high - low) / 100));
    return Number((Math.round((low + share * (high - low)) / unit) * unit).toPrecision(12));
  }

  /** How far along the track a value lies. @param {number} value */
  shareOf(value) {
    const [low, high] = this.#ends;
    return this.log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
  }

  /** @param {{value: number, low: number, high: number}} spec @param {number} digits */
  update({ value, low, high }, digits) {
    if (this.#drag || !this.stage.idle) return;
    this.#ends = [low, high];
    this.range.value = String(NOTCHES * this.shareOf(value));
    this.range.setAttribute("aria-valuetext", number(value, digits));
    if (!this.box.hasAttribute("data-typing")) this.box.value = number(value, digits);
  }
}
