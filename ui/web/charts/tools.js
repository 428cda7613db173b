// What a press on a chart does: edit the points, set the start, or pick a value.

import { number } from "../common/format.js";
import { newRowAddress, rowAddress } from "../common/rows.js";
import { distance } from "./pixels.js";

const CROWD = 60;

/**
 * @typedef {import("./chart.js").Chart} Chart
 * @typedef {object} Tool
 * @property {(at: Place, reach: number) => number} find What is under the pointer, or -1.
 * @property {(held: number, at: Place, how: Spec, axes?: number[]) => number} put Moves that, or a new one, to `at`.
 * @property {(held: number) => void} [remove]
 * @property {(held: number) => void} [hover] Told what the mouse is over, and -1 once it or the focus has left.
 * @property {number} [restMs] How long a finger must rest on something before it can drag it up or down.
 * @property {boolean} [tapsOnly]
 * @property {() => void} [update]
 * @property {boolean} [takesDrags] Whether a drag that begins on nothing is its own, and not a zoom.
 * @property {(traces: Spec[]) => Spec[]} [shown]
 * @property {string} [keys] How to use it from the keyboard.
 * @property {() => {held: number, at: Place} | undefined} [chosen] What the arrow keys move.
 * @property {(key: string) => boolean} [press]
 */

/** The values under a pixel, with no more digits than a pixel can tell. @param {Chart} chart @param {Place} at */
export function valuesAt({ projection }, at) {
  const invert = /** @type {(place: Place) => Place} */ (projection?.invert);
  const [here, next] = [invert(at), invert({ x: at.x + 1, y: at.y + 1 })];
  return [
    [here.x, next.x],
    [here.y, next.y],
  ].map(([value, beside]) => {
    const digits =
      Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(Math.abs(beside - value))) + 1;
    return digits >= 1 ? Number(value.toPrecision(Math.min(digits, 17))) : 0;
  });
}

/** @typedef {{x: number, y: number, trace: Spec, at: number, row: number, address: Spec}} Point `at` is its place in its trace. */

/** A trace with only these of its points. @param {Spec} trace @param {Point[]} points */
function withOnly(trace, points) {
  /** @param {Numbers} values */
  const theirs = (values) => points.map(({ at }) => values[at] ?? Number.NaN);
  const bars = ["error_x", "error_y"].filter((key) => trace[key]);
  return {
    ...trace,
    x: points.map(({ x }) => x),
    y: points.map(({ y }) => y),
    customdata: theirs(trace.customdata),
    ...Object.fromEntries(bars.map((key) => [key, { ...trace[key], array: theirs(trace[key].array) }])),
    meta: { ...trace.meta, rows: points.map(({ row }) => row) },
  };
}

/** @implements {Tool} */
export class PointTool {
  keys = "N and P choose a point, the arrow keys move it, A adds one and Delete removes it.";
  /** The points as the user has left them, which is ahead of Python while edits are on their way. @type {Point[]} */
  #points = [];
  /** Python's traces of them. @type {Spec[]} */
  #traces = [];
  /** What stands in for those meanwhile. @type {Spec[] | null} */
  #edited = null;
  #selected = 0;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  update() {
    const { spec, stage } = this.chart;
    if (this.#traces.length && (!stage.idle || stage.dragging)) return;
    [this.#traces, this.#edited] = [spec.traces.filter(({ meta }) => meta.type === "points"), null];
    this.#points = this.#traces
      .flatMap((trace) =>
        Array.from(trace.meta.rows, (row, at) => {
          return { x: trace.x[at], y: trace.y[at], trace, at, row, address: rowAddress(stage.show, row) };
        }),
      )
      .sort((one, other) => one.row - other.row);
  }

  /** A swipe is under way sooner. Among a crowd, every swipe begins on a point. */
  get restMs() {
    return this.#points.length > CROWD ? 300 : 120;
  }

  /** @param {Spec[]} traces */
  shown(traces) {
    if (!this.#edited) return traces;
    const others = traces.filter(({ meta }) => meta.type !== "points");
    const first = traces.findIndex(({ meta }) => meta.type === "points");
    return others.toSpliced(first, 0, ...this.#edited);
  }

  /** @param {Point} point */
  #placeOf({ x, y }) {
    return /** @type {Projection} */ (this.chart.projection).project(x, y);
  }

  /** @param {Place} at @param {number} reach */
  find(at, reach) {
    let [found, nearest] = [-1, reach];
    for (const [held, point] of this.chart.projection ? this.#points.entries() : []) {
      const far = distance(this.#placeOf(point), at);
      if (far <= nearest && !this.chart.plot.hidden.has(point.trace.legendgroup))
        [found, nearest] = [held, far];
    }
    return found;
  }

  /** @param {number} held @param {Place} at @param {Spec} how */
  put(held, at, how, axes = [1, 1]) {
    const [{ stage }, [x, y]] = [this.chart, valuesAt(this.chart, at)];
    if (held < 0)
      this.#points.push({
        x,
        y,
        trace: this.#traces[0],
        at: -1,
        row: -1,
        address: newRowAddress(stage.show),
      });
    const moved = held < 0 ? this.#points.length - 1 : held;
    const point = Object.assign(this.#points[moved], axes[0] && { x }, axes[1] && { y });
    stage.send({ type: "point", ...point.address, at: [point.x, point.y], whole: true, ...how });
    this.#redraw(point);
    this.#select(moved, !how.dragging);
    return moved;
  }

  /** @param {number} held */
  remove(held) {
    const [{ address }] = this.#points.splice(held, 1);
    this.chart.stage.send({ type: "remove", ...address, whole: true });
    this.#redraw();
    this.#select(Math.max(held - 1, 0), true);
  }

  /** @param {Point} [moving] It gets a trace of its own, so that plotly need not draw the others at each move. */
  #redraw(moving) {
    this.#edited = this.#traces.map((trace) =>
      withOnly(
        trace,
        this.#points.filter((point) => point.trace === trace && point !== moving),
      ),
    );
    if (moving) this.#edited.push({ ...withOnly(moving.trace, [moving]), showlegend: false });
    this.chart.repaint();
  }

  /** @param {number} held @param {boolean} aloud */
  #select(held, aloud) {
    const [point, count] = [this.#points[held], this.#points.length];
    this.#selected = held;
    if (aloud)
      this.chart.stage.announce(
        point ? `Point ${held + 1} of ${count}: ${number(point.x, 6)}, ${number(point.y, 6)}` : "No points",
      );
    this.chart.stage.wake();
  }

  chosen() {
    const held = Math.min(this.#selected, this.#points.length - 1);
    return held < 0 || !this.chart.projection ? undefined : { held, at: this.#placeOf(this.#points[held]) };
  }

  /** @param {string} key */
  press(key) {
    const [chosen, count] = [this.chosen(), this.#points.length];
    const { left, top, right, bottom } = /** @type {Projection} */ (this.chart.projection).frame;
    if (key === "a") this.put(-1, { x: (left + right) / 2, y: (top + bottom) / 2 }, {});
    else if (chosen && (key === "n" || key === "p"))
      this.#select((chosen.held + (key === "n" ? 1 : count - 1)) % count, true);
    else if (chosen && (key === "delete" || key === "backspace")) this.remove(chosen.held);
    else return false;
    return true;
  }
}

/** @implements {Tool} */
class StartTool {
  keys = "The arrow keys move the start.";
  takesDrags = true;
  /** @type {number[]} */
  #start = [];

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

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
    return start && Math.hypot(start.x - at.x, start.y - at.y) <= reach + 4 ? 0 : -1;
  }

  /** @param {number} _ @param {Place} at @param {Spec} how */
  put(_, at, how, axes = [1, 1]) {
    this.#start = valuesAt(this.chart, at).map((value, axis) => (axes[axis] ? value : this.#start[axis]));
    this.chart.stage.send({ type: "start", at: this.#start, ...how });
    this.chart.stage.wake();
    if (!how.dragging)
      this.chart.stage.announce(`Start at ${this.#start.map((value) => number(value, 4)).join(", ")}`);
    return 0;
  }
}

/** The same values can be typed elsewhere on the page, so this needs no keys. @implements {Tool} */
class PickTool {
  takesDrags = true;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  find() {
    return -1;
  }

  /** @param {number} _ @param {Place} at @param {Spec} how */
  put(_, at, how) {
    const gesture = /** @type {Spec} */ (this.chart.spec.gesture);
    const picked = valuesAt(this.chart, at).flatMap((value, axis) => {
      const [field, [low, high] = [0, Infinity]] = axis
        ? [gesture.y, gesture.yWithin]
        : [gesture.x, gesture.xWithin];
      return field ? [[field, Math.min(Math.max(gesture.whole ? Math.round(value) : value, low), high)]] : [];
    });
    this.chart.stage.send({
      type: "set",
      values: { ...gesture.first, ...Object.fromEntries(picked) },
      ...how,
    });
    return 0;
  }
}

/** A click adds a peak there. Its count can also be typed, so this needs no keys. @implements {Tool} */
class PeakTool {
  tapsOnly = true;
  #last = -Infinity;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  find() {
    return -1;
  }

  /** A double click adds only one. @param {number} _ @param {Place} at */
  put(_, at) {
    if (performance.now() - this.#last > 400)
      this.chart.stage.send({ type: "peak", x: valuesAt(this.chart, at)[0] });
    this.#last = performance.now();
    return -1;
  }
}

/** A press on a point sends its row, in the gesture that the chart names. @implements {Tool} */
class RowTool {
  keys = "N and P go from point to point, and Enter chooses one.";
  tapsOnly = true;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  /** @param {Place} at @param {number} reach */
  find(at, reach) {
    return this.chart.pointing.rowAt(at, reach);
  }

  /** @param {number} row */
  put(row) {
    if (row >= 0)
      this.chart.stage.send({
        type: this.chart.spec.gesture?.send,
        ...rowAddress(this.chart.stage.show, row),
      });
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

/** @type {Record<string, new (chart: Chart) => Tool>} */
export const TOOLS = { points: PointTool, start: StartTool, pick: PickTool, peak: PeakTool, row: RowTool };
