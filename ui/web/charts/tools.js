// What a press on a chart does: set a range or the start, or pick a value, a peak or a row.

import { number } from "../common/format.js";
import { clamp, distance, valuesUnder } from "./pixels.js";

/** What a press on neither end of a range holds. */
const NEW_RANGE = 2;

export class BaseTool {
  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  /** Nothing to take hold of. @param {Place} _at @param {number} _reach */
  find(_at, _reach) {
    return -1;
  }
}

/** How a gesture names a row: see WhichRow in ui/session/gestures/points.py.
 * @param {Show} show @param {number} row Its place among the points of that show. */
export function rowAddress({ drawn, take }, row) {
  const at = drawn?.rows[row] === row ? row : (drawn?.rows.indexOf(row) ?? -1);
  // Ids come only with the drawn sample of a large table. Another row holds for this run alone.
  return drawn && at >= 0 ? { id: drawn.ids[at], columns: drawn.columns } : { row, take };
}

/** The range of x that is fitted. It can be typed too, so this needs no keys. @implements {Tool} */
export class RangeTool extends BaseTool {
  takesDrags = true;
  restMs = 300;
  /** @type {number[]} */
  #ends = [];
  /** Where the last press began. @type {Place} */
  #from = { x: 0, y: 0 };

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
    if (held === NEW_RANGE) this.#ends[0] = valuesUnder(this.chart, this.#from)[0];
    const moved = Math.min(held, 1);
    this.#ends[moved] = valuesUnder(this.chart, at)[0];
    this.chart.stage.send({ type: "range", ends: [...this.#ends], ...how });
    this.chart.stage.redraw();
    return moved;
  }
}

/** @implements {Tool} */
export class StartTool extends BaseTool {
  keys = "The arrow keys move the start.";
  takesDrags = true;
  /** @type {number[]} */
  #start = [];

  update() {
    if (this.#start.length && !this.chart.stage.idle) return;
    this.#start = this.chart.spec.traces.find(({ meta }) => meta.shape === "start")?.meta.at ?? [];
  }

  /** @param {Spec[]} traces */
  shown(traces) {
    // Over a single weight, the start's height is the loss there, which only Python knows.
    const free = this.chart.stage.show.runners[0]?.weights.length === 1 ? 1 : 2;
    /** @param {number[]} at */
    const moved = (at) => at.map((value, axis) => (axis < free ? this.#start[axis] : value));
    return traces.map(({ meta }, at) =>
      meta.shape === "start" ? { ...traces[at], meta: { ...meta, at: moved(meta.at) } } : traces[at],
    );
  }

  chosen() {
    const at = this.chart.projection?.project(this.#start[0], this.#start[1]);
    return at && { held: 0, at };
  }

  /** @param {Place} at @param {number} reach */
  find(at, reach) {
    const start = this.chosen()?.at;
    return start && distance(start, at) <= reach + 4 ? 0 : -1;
  }

  /** @param {number} _ @param {Place} at @param {Spec} how */
  put(_, at, how, axes = [1, 1]) {
    this.#start = valuesUnder(this.chart, at).map((value, axis) => (axes[axis] ? value : this.#start[axis]));
    this.chart.stage.send({ type: "start", at: this.#start, ...how });
    this.chart.stage.redraw();
    if (!how.dragging)
      this.chart.stage.announce(`Start at ${this.#start.map((value) => number(value, 4)).join(", ")}`);
    return 0;
  }
}

/** The same values can be typed elsewhere on the page, so this needs no keys. @implements {Tool} */
export class PickTool extends BaseTool {
  takesDrags = true;

  /** @param {number} _ @param {Place} at @param {Spec} how */
  put(_, at, how) {
    const gesture = /** @type {Spec} */ (this.chart.spec.gesture);
    const picked = valuesUnder(this.chart, at).flatMap((value, axis) => {
      const [field, [low, high] = [0, Infinity]] = axis
        ? [gesture.y, gesture.yWithin]
        : [gesture.x, gesture.xWithin];
      return field ? [[field, clamp(gesture.whole ? Math.round(value) : value, low, high)]] : [];
    });
    const values = { ...gesture.first, ...Object.fromEntries(picked) };
    this.chart.stage.send({ type: "set", values, ...how });
    return 0;
  }
}

/** A click adds a peak there. Its count can also be typed, so this needs no keys. @implements {Tool} */
export class PeakTool extends BaseTool {
  tapsOnly = true;
  #last = -Infinity;

  /** A double click adds only one. @param {number} _ @param {Place} at */
  put(_, at) {
    if (performance.now() - this.#last > 400)
      this.chart.stage.send({ type: "peak", x: valuesUnder(this.chart, at)[0] });
    this.#last = performance.now();
    return -1;
  }
}

/** A press on a point sends its row, in the gesture that the chart names. @implements {Tool} */
export class RowTool extends BaseTool {
  keys = "N and P go from point to point, and Enter chooses one.";
  tapsOnly = true;

  /** @param {Place} at @param {number} reach */
  find(at, reach) {
    return this.chart.pointing.rowAt(at, reach);
  }

  /** @param {number} row */
  put(row) {
    const { stage, spec } = this.chart;
    if (row >= 0) stage.send({ type: spec.gesture?.send, ...rowAddress(stage.show, row) });
    return row;
  }

  /** @param {string} key */
  press(key) {
    const { pointing } = this.chart;
    if (key === "n" || key === "p") pointing.advance(key === "n" ? 1 : -1);
    else if (key === "enter") this.put(pointing.row);
    else return false;
    return true;
  }
}
