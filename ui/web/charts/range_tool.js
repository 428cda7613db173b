// Dragging the range of x that is fitted. It can be typed too, so this needs no keys.

import { valuesAt } from "./tools.js";

/** What a press on neither end holds. */
const NEW_RANGE = 2;

/** @typedef {import("./tools.js").Tool} Tool */

/** @implements {Tool} */
class RangeTool {
  takesDrags = true;
  restMs = 300;
  /** @type {number[]} */
  #ends = [];
  /** Where the last press began. @type {Place} */
  #from = { x: 0, y: 0 };

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  update() {
    const { spec, stage } = this.chart;
    if (!this.#ends.length || (stage.idle && !stage.dragging)) this.#ends = [...(spec.gesture?.ends ?? [])];
  }

  /** @param {Spec[]} traces */
  shown(traces) {
    const ends = this.#ends.toSorted((one, other) => one - other);
    return traces.map((trace) =>
      trace.meta.type === "guide" && ends.length
        ? { ...trace, meta: { ...trace.meta, at: ends.shift() } }
        : trace,
    );
  }

  /** @param {Place} at @param {number} reach */
  find(at, reach) {
    const { projection } = this.chart;
    if (!projection || at.y > projection.frame.bottom) return -1;
    this.#from = at;
    const gaps = this.#ends.map((end) => Math.abs(projection.project(end, end).x - at.x));
    return Math.min(...gaps) <= reach ? gaps.indexOf(Math.min(...gaps)) : NEW_RANGE;
  }

  /** @param {number} held @param {Place} at @param {Spec} how */
  put(held, at, how) {
    if (!how.dragging || held < 0) return held;
    if (held === NEW_RANGE) this.#ends[0] = valuesAt(this.chart, this.#from)[0];
    const moved = Math.min(held, 1);
    this.#ends[moved] = valuesAt(this.chart, at)[0];
    this.chart.stage.send({ type: "range", ends: [...this.#ends], ...how });
    this.chart.stage.wake();
    return moved;
  }
}

export const TOOLS = { range: RangeTool };
