// Where traces are at each moment. Each export is a `motion` that ui/show/figures names in a trace's `meta`, and
// gives the attributes of that trace that differ from Python's.

import { forward, shadesOf } from "./layers.js";
import {
  along,
  BREAK,
  clamp,
  distance,
  edgeMarks,
  fromPixels,
  isInside,
  label,
  lineOf,
  NOWHERE,
  perView,
  placesOf,
} from "./pixels.js";
import { coefficientsOf, curveOf, predict, predicted, weightsAt } from "./predict.js";

/** plotly makes an element of each short line, so no more than this move at a time. */
const MOST_MOVING = 150;

/** @param {Moment} moment @param {Layers["curve"]} meta @param {Spec} trace */
export function curve(moment, meta, trace) {
  const { frame } = moment.projection;
  const values = curveOf(moment, meta);
  const across = placesOf(moment.projection, values).filter(({ x }) => x > frame.left && x < frame.right);
  const middle = across[(across.length >> 1) + 6 * meta.runner] ?? across[0];
  const sides = new Set(across.map(({ y }) => (y < frame.top ? -1 : y > frame.bottom ? 1 : 0 * y)));
  if (middle && !sides.has(0) && !(sides.has(1) && sides.has(-1)))
    return { mode: "markers", ...edgeMarks(moment, [middle], trace.line.color) };
  return { ...values, line: lineOf(moment, meta.runner, trace) };
}

/** @param {Moment} moment @param {Layers["parts"]} meta */
export function parts({ show: { equation, runners }, time }, { runner, x, terms }) {
  const weights = equation ? coefficientsOf(equation, weightsAt(runners[runner], time)) : [];
  return {
    x: weights.flatMap(() => [...x, Number.NaN]),
    y: weights.flatMap((weight, at) => [...predict({ columns: [terms[at]] }, [weight]), Number.NaN]),
  };
}

/** The rows whose residuals are drawn. @param {Moment} moment @param {Layers["residuals"]} meta */
function residualRows({ coarse, projection }, { x }) {
  const stride = coarse && projection.invert ? Math.ceil(x.length / MOST_MOVING) : 1;
  return Array.from(x.keys()).filter((row) => row % stride === 0);
}

/** @param {Moment} moment @param {Layers["residuals"]} meta */
export function residuals(moment, meta) {
  const [{ x, y, z }, fitted, rows] = [meta, predicted(moment, meta), residualRows(moment, meta)];
  /** @param {Numbers} from @param {Numbers} to */
  const ends = (from, to) => rows.flatMap((row) => [from[row], to[row], Number.NaN]);
  return z ? { x: ends(x, x), y: ends(y, y), z: ends(z, fitted) } : { x: ends(x, x), y: ends(y, fitted) };
}

/** A square on each residual, toward the middle of the chart. @param {Moment} moment @param {Layers["residuals"]} meta */
export function squares(moment, meta) {
  const [{ project, frame }, fitted] = [moment.projection, predicted(moment, meta)];
  const corners = residualRows(moment, meta).flatMap((row) => {
    const point = project(meta.x[row], meta.y[row]);
    const drop = clamp(project(meta.x[row], fitted[row]).y - point.y, -4000, 4000);
    const [side, top] = [Math.abs(drop), point.y + Math.min(drop, 0)];
    const left = point.x < (frame.left + frame.right) / 2 ? point.x : point.x - side;
    const corner = (/** @type {number} */ at) => ({ x: left + side * (at % 2), y: top + side * (at >> 1) });
    return [...[0, 1, 3, 2].map(corner), BREAK];
  });
  return fromPixels(moment, corners);
}

/** Runners that are not in focus have only their outlines. @param {Moment} moment @param {Layers["mesh"]} meta */
export function mesh(moment, meta) {
  const { side, runner } = meta;
  const every = [...Array(side).keys()];
  const order = (runner === moment.show.focus ? every : [0, side - 1]).flatMap((line) => [
    ...every.map((at) => line * side + at),
    -1,
    ...every.map((at) => at * side + line),
    -1,
  ]);
  const [x, y, z] = [meta.x, meta.y, predicted(moment, meta)].map((values) =>
    order.map((at) => values[at] ?? Number.NaN),
  );
  return { x, y, z };
}

/** A runner's outputs over a grid, for a contour or a heat map. A network's tint is that of the unit that is pointed at.
 * @param {Moment} moment @param {Spec} meta @param {Spec} trace */
export function grid(moment, meta, trace) {
  const [{ predictor, runner }, { length }] = [meta, meta.x];
  const unit = predictor.shapes && trace.type === "heatmap" && moment.unit;
  const layers = unit && forward(predictor, weightsAt(moment.show.runners[runner], moment.time));
  const outputs = layers?.[unit?.layer]?.[unit.index]
    ? shadesOf(predictor, layers, unit).map((shade) => shade * trace.zmax)
    : predicted(moment, meta);
  return { z: Array.from(meta.y, (_, row) => outputs.subarray(row * length, (row + 1) * length)) };
}

/** @param {Moment} moment @param {Layers["versus"]} meta */
export function versus(moment, meta) {
  return { x: meta.x, y: predicted(moment, meta) };
}

/** Points toward a few of the predictions that are out of view. @param {Moment} moment @param {Layers["versus"]} meta @param {Spec} trace */
export function outOfView(moment, meta, trace) {
  const places = placesOf(moment.projection, versus(moment, meta));
  const outside = places.filter((place) => !isInside(moment.projection.frame, place));
  return edgeMarks(moment, outside.slice(0, 20), trace.marker.color);
}

/** @param {Moment} moment @param {Spec} meta @param {Spec} trace */
export function mark(moment, { at: [x, y], shape }, trace) {
  const place = moment.projection.project(x, y);
  const inView = isInside(moment.projection.frame, place) || shape === "local";
  return {
    ...(inView ? { x: [x], y: [y] } : edgeMarks(moment, [place], "$ink")),
    ...label(moment, place, trace),
  };
}

/** @param {Moment} moment @param {Spec} meta @param {Spec} trace */
export function guide(moment, { direction, at }, trace) {
  const { left, top, right, bottom } = moment.projection.frame;
  const { x, y } = moment.projection.project(at, at);
  // The labels of upright guides stand one above another.
  const first = direction === "x" ? { x, y: bottom - 3 - 15 * moment.labels.length } : { x: left + 4, y };
  const ends = [0, 1].map((end) =>
    direction === "x" ? { x, y: end ? top : bottom } : { x: end ? right : left, y },
  );
  // The spaces keep the words off a guide that stands close by.
  const words = direction === "x" ? `\u2002${trace.text?.[0]}\u2002` : undefined;
  return { ...fromPixels(moment, [first, BREAK, ...ends]), ...label(moment, first, trace, words) };
}

/** The stroke of an arrow, which begins at its tip. @param {Place} tail @param {Place} tip @param {number} barb */
function arrowStroke(tail, tip, barb) {
  const back = Math.atan2(tail.y - tip.y, tail.x - tip.x);
  return [tip, along(tip, back - 0.47, barb), tip, along(tip, back + 0.47, barb), tip, tail, BREAK];
}

/** @param {Moment} moment @param {Layers["arrow"]} meta @param {Spec} trace */
export function arrow(moment, { step, at: from, to, toward }, trace) {
  const { project, frame } = moment.projection;
  const tail = project(from[0], from[1], from[2]);
  let tip = to && project(to[0], to[1], to[2]);
  if (toward) {
    // A gradient is not a distance, so its arrow gets a fixed length and shows only the direction.
    const far = (1e-4 * (Math.hypot(from[0], from[1]) || 1)) / Math.hypot(...toward);
    const ahead = project(from[0] + far * toward[0], from[1] + far * (toward[1] ?? 0), from[2]);
    tip = along(tail, Math.atan2(ahead.y - tail.y, ahead.x - tail.x), 0.2 * (frame.bottom - frame.top));
  }
  if (moment.time !== step || !tip || !Number.isFinite(tip.x + tip.y)) return NOWHERE;
  return {
    ...fromPixels(moment, arrowStroke(tail, tip, 10 * moment.theme.scale)),
    ...label(moment, tip, trace),
  };
}

/** @param {Moment} moment @param {Layers["field"]} meta */
export function field(moment, meta) {
  const { project, frame } = moment.projection;
  const [[x, y], [toX, toY]] = [meta.places, meta.toward];
  const longest = (0.75 * Math.min(frame.right - frame.left, frame.bottom - frame.top)) / Math.sqrt(x.length);
  /** @param {number} at */
  const stroke = (at) => {
    const [middle, ahead] = [project(x[at], y[at]), project(toX[at], toY[at])];
    const angle = Math.atan2(ahead.y - middle.y, ahead.x - middle.x);
    const half = (longest * (0.35 + 0.65 * meta.strength[at])) / 2;
    return arrowStroke(along(middle, angle, -half), along(middle, angle, half), 4 * moment.theme.scale);
  };
  return perView(moment, meta, () => fromPixels(moment, Array.from(x.keys()).flatMap(stroke)));
}

/** The line that touches a curve where the runner last landed. @param {Moment} moment @param {Layers["tangent"]} meta */
export function tangent(moment, { x, y, slopes, reach }) {
  const step = Math.min(Math.floor(moment.time), x.length - 1);
  const at = moment.projection.project(x[step], y[step]);
  const ahead = moment.projection.project(x[step] + reach, y[step] + reach * slopes[step]);
  const angle = distance(at, ahead) && Math.atan2(ahead.y - at.y, ahead.x - at.x);
  return fromPixels(
    moment,
    [-60, 60].map((far) => along(at, angle, far * moment.theme.scale)),
  );
}

/** Rings around the row that is pointed at, the keyboard's point, and this step's batch. @param {Moment} moment */
export function highlight(moment) {
  const { show, time, pointed = -1, selected, traces, projection } = moment;
  const rows = new Set(show.batch?.step === time ? show.batch.rows : []);
  if (pointed >= 0) rows.add(pointed);
  const places = (rows.size ? traces : []).flatMap((trace) =>
    trace.meta.rows ? placesOf(projection, trace).filter((_, at) => rows.has(trace.meta.rows[at])) : [],
  );
  return fromPixels(moment, selected ? [...places, selected] : places);
}
