// What a press on a chart does: edit the points, set the start, or pick a value.

import { number } from "../common/format.js";
import { newRowAddress, rowAddress } from "../common/rows.js";
import { ring } from "./marks.js";
import { FEW_POINTS } from "./points.js";

/**
 * @typedef {import("./chart.js").Chart} Chart
 * @typedef {object} Tool
 * @property {(at: Place, reach: number) => number} find What is under the pointer, or -1.
 * @property {(held: number, at: Place, how: Spec, axes?: number[]) => number} put Moves that, or a new one, to `at`.
 * @property {(held: number) => void} [remove]
 * @property {number} [restMs] How long a finger must rest on something before it can drag it up or down.
 * @property {boolean} [tapsOnly]
 * @property {() => void} [update]
 * @property {(layers: Spec[]) => Spec[]} [shown]
 * @property {string} [keys] How to use it from the keyboard.
 * @property {() => {held: number, at: Place} | undefined} [chosen] What the arrow keys move.
 * @property {(key: string) => boolean} [press]
 * @property {(canvas: Canvas) => void} [drawSelection]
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

/** @implements {Tool} */
export class PointTool {
  keys = "N and P choose a point, the arrow keys move it, A adds one and Delete removes it.";
  /** The points as the user has left them, which is ahead of Python while edits are on their way. @type {Spec} */
  #points = {};
  #selected = 0;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  update() {
    if (this.#points.x && (!this.chart.stage.idle || this.chart.stage.dragging)) return;
    const layer = /** @type {Spec} */ (this.chart.spec.layers.find(({ type }) => type === "points"));
    const copies = Object.entries(layer).map(([name, value]) => [
      name,
      ArrayBuffer.isView(value) ? Array.from(/** @type {Numbers} */ (value)) : value,
    ]);
    this.#points = Object.fromEntries(copies);
    this.#points.addresses = Array.from(layer.rows, (row) => rowAddress(this.chart.stage.show, row));
  }

  /** A swipe is under way sooner. Among a crowd, every swipe begins on a point. */
  get restMs() {
    return this.#points.x.length > FEW_POINTS ? 300 : 120;
  }

  /** @param {Spec[]} layers */
  shown(layers) {
    return layers.map((layer) => (layer.type === "points" ? this.#points : layer));
  }

  /** @param {number} held */
  #placeOf(held) {
    return /** @type {Projection} */ (this.chart.projection).project(
      this.#points.x[held],
      this.#points.y[held],
    );
  }

  /** @param {Place} at @param {number} reach */
  find(at, reach) {
    let [found, nearest] = [-1, reach];
    for (let held = 0; this.chart.projection && held < this.#points.x.length; held++) {
      const { x, y } = this.#placeOf(held);
      const distance = Math.hypot(x - at.x, y - at.y);
      if (distance <= nearest) [found, nearest] = [held, distance];
    }
    return found;
  }

  /** @param {number} held @param {Place} at @param {Spec} how */
  put(held, at, how, axes = [1, 1]) {
    const points = this.#points;
    const moved = held < 0 ? points.rows.push(points.total++) - 1 : held;
    points.addresses[moved] ??= newRowAddress(this.chart.stage.show);
    const [x, y] = valuesAt(this.chart, at);
    if (axes[0]) points.x[moved] = x;
    if (axes[1]) points.y[moved] = y;
    this.chart.stage.send({
      type: "point",
      ...points.addresses[moved],
      at: [points.x[moved], points.y[moved]],
      whole: true,
      ...how,
    });
    this.#select(moved, !how.dragging);
    return moved;
  }

  /** @param {number} held */
  remove(held) {
    const points = this.#points;
    const address = points.addresses[held];
    for (const column of Object.values(points).filter(Array.isArray)) column.splice(held, 1);
    this.chart.stage.send({ type: "remove", ...address, whole: true });
    this.#select(Math.max(held - 1, 0), true);
  }

  /** @param {number} held @param {boolean} aloud */
  #select(held, aloud) {
    const { x, y } = this.#points;
    this.#selected = held;
    const words = x.length
      ? `Point ${held + 1} of ${x.length}: ${number(x[held], 6)}, ${number(y[held], 6)}`
      : "No points";
    if (aloud) this.chart.stage.announce(words);
    this.chart.repaint();
  }

  chosen() {
    const held = Math.min(this.#selected, this.#points.x.length - 1);
    return held < 0 ? undefined : { held, at: this.#placeOf(held) };
  }

  /** @param {string} key */
  press(key) {
    const [chosen, count] = [this.chosen(), this.#points.x.length];
    const { left, top, right, bottom } = /** @type {Projection} */ (this.chart.projection).frame;
    if (key === "a") this.put(-1, { x: (left + right) / 2, y: (top + bottom) / 2 }, {});
    else if (chosen && (key === "n" || key === "p"))
      this.#select((chosen.held + (key === "n" ? 1 : count - 1)) % count, true);
    else if (chosen && (key === "delete" || key === "backspace")) this.remove(chosen.held);
    else return false;
    return true;
  }

  /** @param {Canvas} canvas */
  drawSelection(canvas) {
    const at = this.chosen()?.at;
    if (at) ring(canvas, at, canvas.theme.colour("accent"), 10);
  }
}

/** @implements {Tool} */
class StartTool {
  keys = "The arrow keys move the start.";
  /** @type {number[]} */
  #start = [];

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  update() {
    if (this.#start.length && !this.chart.stage.idle) return;
    this.#start = this.chart.spec.layers.find(({ shape }) => shape === "start")?.at ?? [];
  }

  /** @param {Spec[]} layers */
  shown(layers) {
    // Over a single weight, the start's height is the loss there, which only Python knows.
    const free = this.chart.stage.show.runners[0]?.weights.length === 1 ? 1 : 2;
    /** @param {number[]} at */
    const moved = (at) => at.map((value, axis) => (axis < free ? this.#start[axis] : value));
    return layers.map((layer) => (layer.shape === "start" ? { ...layer, at: moved(layer.at) } : layer));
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
export const TOOLS = { points: PointTool, start: StartTool, pick: PickTool, row: RowTool };
