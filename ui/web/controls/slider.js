// A range input that refits while it is dragged, beside a box for a typed value.

import { clamp } from "../charts/pixels.js";
import { arrange, div, h } from "../common/dom.js";
import { number } from "../common/format.js";
import { newDrag } from "../hosts/queue.js";

const NOTCHES = 400;
/** The share of the track that stands for zero, on a log scale that has one. */
const ZERO = 0.04;
/** @type {Record<string, number>} */
const NUDGES = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** Rounded, but with no commas, which could be read back as decimal marks. @param {number} value @param {number} digits */
function typeable(value, digits) {
  return number(value, digits).replaceAll(",", "");
}

export class Slider {
  #drag = "";
  /** @type {Track} */
  #track = { value: 0, low: 0, high: 1 };
  #value = 0;

  /**
   * @param {Stage} stage @param {string} label @param {boolean} log
   * @param {(text: string) => Gesture} gesture The gesture that sets a value.
   */
  constructor(stage, label, log, gesture) {
    this.stage = stage;
    this.log = log;
    this.gesture = gesture;
    this.range = h("input", { type: "range", min: 0, max: NOTCHES, "aria-label": label });
    this.box = h("input", { type: "text", size: 8, autocomplete: "off", "aria-label": `${label}, typed` });
    this.range.oninput = () => this.#slide(this.#valueAt(this.range.valueAsNumber / NOTCHES));
    this.range.onkeydown = (event) => this.#nudge(event);
    // No change event comes if the thumb is let go where it started.
    for (const event of ["change", "pointerup", "pointercancel"])
      this.range.addEventListener(event, () => this.#release());
    this.box.oninput = () => this.box.toggleAttribute("data-typing", true);
    this.box.onblur = () => this.box.removeAttribute("data-typing");
    this.box.onchange = () => {
      this.box.removeAttribute("data-typing");
      if (this.box.required && !this.box.value.trim()) this.box.value = number(this.#value, 12);
      else stage.send(gesture(this.box.value));
    };
  }

  /** @param {number} value */
  #slide(value) {
    if (value === this.#value) return;
    this.#value = value;
    this.#drag ||= newDrag();
    this.stage.dragging = true;
    this.box.value = number(value, 12);
    this.stage.send({ ...this.gesture(String(value)), drag: this.#drag, dragging: true, whole: true });
  }

  #release() {
    if (this.#drag) this.stage.release();
    this.#drag = "";
  }

  /** An arrow key goes on to the next value, which may be many notches away. @param {KeyboardEvent} event */
  #nudge(event) {
    const way = NUDGES[event.key];
    if (!way || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    for (let notch = this.range.valueAsNumber + way; notch >= 0 && notch <= NOTCHES; notch += way) {
      const value = this.#valueAt(notch / NOTCHES);
      if (way * (value - this.#value) <= 0) continue;
      this.range.value = String(notch);
      this.#slide(value);
      this.#release();
      return;
    }
  }

  /** @param {number} share */
  #valueAt(share) {
    const { low, high, whole, zero, nearOne } = this.#track;
    if (zero && share < ZERO) return 0;
    const along = zero ? (share - ZERO) / (1 - ZERO) : share;
    if (nearOne) {
      const rest = (1 - low) * ((1 - high) / (1 - low)) ** along;
      return clamp(Number((1 - Number(rest.toPrecision(2))).toPrecision(12)), low, high);
    }
    const value = this.log ? low * (high / low) ** along : low + along * (high - low);
    if (whole) return Math.round(value);
    if (this.log) return Number(value.toPrecision(3));
    const unit = 10 ** Math.floor(Math.log10((high - low) / 99));
    return clamp(Number((Math.round(value / unit) * unit).toPrecision(12)), low, high);
  }

  /** How far along the track a value lies. @param {number} value */
  shareOf(value) {
    const { low, high, zero, nearOne } = this.#track;
    if (nearOne) return Math.log((1 - value) / (1 - low)) / Math.log((1 - high) / (1 - low));
    if (!this.log) return (value - low) / (high - low);
    const along = Math.max(Math.log(value / low) / Math.log(high / low), 0);
    return zero && value ? ZERO + (1 - ZERO) * along : along;
  }

  /** @param {Track} track @param {number} digits */
  update(track, digits) {
    if (this.#drag || !this.stage.idle) return;
    this.#track = track;
    this.#value = track.value;
    this.range.value = String(NOTCHES * this.shareOf(track.value));
    this.range.setAttribute("aria-valuetext", number(track.value, digits));
    if (!this.box.hasAttribute("data-typing")) this.box.value = typeable(track.value, digits);
  }
}

/** A slider for each declared number that ui/show/sliders.py describes. */
export class LiveSliders {
  /** @type {Map<string, {element: HTMLElement, slider: Slider}>} */
  #rows = new Map();
  element = div("fs-sliders");

  /** @param {Stage} stage */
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
