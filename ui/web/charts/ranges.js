// The ranges that a flat chart shows: steady while it is edited, and zoomed when the user asks.

import { newDrag } from "../hosts/queue.js";

const BURST_MS = 1000;
const LARGEST = 1e90;

/** Whether old axes still suit new data, so that they need not jump. @param {number[]} old @param {number[]} wanted */
function stillSuits([low, high], [from, to]) {
  const slack = 0.06 * (to - from);
  return from + slack >= low && to - slack <= high && to - from > 0.5 * (high - low);
}

/** Ranges are as plotly has them: powers of ten on a log axis. */
export class Ranges {
  /** @type {number[][]} */
  #whole = [];
  /** @type {number[][] | null} */
  zoomed = null;
  #axesKey = "";
  #wanted = "";
  #edited = false;
  /** Python's ranges for the points as they were last edited here. The axes have not moved to them. */
  #declined = "";
  /** A run of turns of the wheel is one change. */
  #burst = { drag: "", at: -Infinity };

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  get shown() {
    return this.zoomed ?? this.#whole;
  }

  get #axes() {
    return [this.chart.spec.layout.xaxis, this.chart.spec.layout.yaxis];
  }

  noteEdit() {
    this.#edited ||= !this.chart.stage.idle;
  }

  update() {
    const { stage, spec } = this.chart;
    const axes = this.#axes;
    const key = JSON.stringify(axes.map((axis) => [axis.title.text, axis.type, axis.scaleanchor]));
    const wanted = String(axes.map(({ range }) => range));
    const fresh = key !== this.#axesKey;
    if (fresh) this.#whole = [];
    if (spec.zoom && (fresh || (stage.live && stage.idle))) this.zoomed = spec.zoom.ranges;
    else if (!spec.zoom && (fresh || wanted !== this.#wanted)) this.zoomed = null; // It was a zoom of other data.
    [this.#axesKey, this.#wanted] = [key, wanted];

    // A point put down here is in view already, and axes that closed in on it would move it from under the pointer.
    this.#declined = this.#edited || wanted === this.#declined ? wanted : "";
    this.#edited &&= !stage.idle || stage.dragging;
    this.#whole = axes.map(({ range }, at) => {
      const old = this.#whole[at];
      if (!old || stage.dragging) return old ?? range;
      const [low, high] = spec.reach?.[at] ?? old;
      const suits = this.#declined || (spec.gesture?.type === "start" && stillSuits(old, range));
      return suits && low <= old[0] && old[1] <= high && this.#holdsThePoints(old, at) ? old : range;
    });
  }

  /** @param {number[]} range @param {number} axis */
  #holdsThePoints([low, high], axis) {
    const [log, slack] = [this.#axes[axis].type === "log", (high - low) / 500];
    return this.chart.spec.traces
      .filter(({ meta }) => meta.rows || meta.shape === "start")
      .flatMap((trace) => [...trace[axis ? "y" : "x"]])
      .map((value) => (log ? Math.log10(value) : value))
      .every((value) => !Number.isFinite(value) || (value >= low - slack && value <= high + slack));
  }

  /** Python draws a chart that has a `zoom` anew for what is in view. @param {number[][] | null} ranges */
  zoomTo(ranges) {
    const { stage, spec } = this.chart;
    const values = ranges?.map((range, at) =>
      range.map((end) => (this.#axes[at].type === "log" ? 10 ** end : end)),
    );
    /** @param {number[]} range */
    const drawable = ([low, high]) => high - low > 1e-12 * Math.abs(high) && Math.max(-low, high) < LARGEST;
    if (ranges && !(values?.every(drawable) && ranges.every(([low, high]) => high - low > 1 / LARGEST)))
      return;
    if (values?.some(([low], at) => this.#axes[at].type === "log" && low < 1 / LARGEST)) return;
    this.zoomed = ranges;
    if (!spec.zoom) return;
    const now = performance.now();
    this.#burst = { drag: now - this.#burst.at < BURST_MS ? this.#burst.drag : newDrag(), at: now };
    stage.send({
      type: "set",
      values: { [spec.zoom.field]: values?.flat() ?? null },
      drag: this.#burst.drag,
    });
  }
}
