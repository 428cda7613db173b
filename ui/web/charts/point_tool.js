// Adding, moving and removing points on a chart.

import { number } from "../common/format.js";
import { newId } from "../hosts/queue.js";
import { distance, valuesUnder } from "./pixels.js";
import { BaseTool, rowAddress } from "./tools.js";

/** With more points than this, a finger rests longer before it drags one. */
const CROWD = 60;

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
export class PointTool extends BaseTool {
  keys = "N and P choose a point, the arrow keys move it, A adds one and Delete removes it.";
  /** The points as the user has left them, which is ahead of Python while edits are on their way. @type {Point[]} */
  #points = [];
  /** Python's traces of them. @type {Spec[]} */
  #traces = [];
  /** What stands in for those meanwhile. @type {Spec[] | null} */
  #edited = null;
  #selected = 0;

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
    const [{ stage }, [x, y]] = [this.chart, valuesUnder(this.chart, at)];
    if (held < 0) {
      const address = { id: newId(), columns: stage.show.drawn?.columns, adds: true };
      this.#points.push({ x, y, trace: this.#traces[0], at: -1, row: -1, address });
    }
    const moved = held < 0 ? this.#points.length - 1 : held;
    const point = Object.assign(this.#points[moved], axes[0] && { x }, axes[1] && { y });
    stage.send({ type: "point", ...point.address, at: [point.x, point.y], whole: true, ...how });
    this.#showEdit(point);
    this.#select(moved, !how.dragging);
    return moved;
  }

  /** @param {number} held */
  remove(held) {
    const [{ address }] = this.#points.splice(held, 1);
    this.chart.stage.send({ type: "remove", ...address, whole: true });
    this.#showEdit();
    this.#select(Math.max(held - 1, 0), true);
  }

  /** @param {Point} [moving] It gets a trace of its own, so that plotly need not draw the others at each move. */
  #showEdit(moving) {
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
    this.chart.stage.redraw();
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
