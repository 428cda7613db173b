// A model's values for given weights, to draw its curve. Every weight comes from Python.

import { evaluate } from "../common/formula.js";
import { placeAmong, valueAt } from "../stage/clock.js";
import { networkOutputs } from "./layers.js";
import { clamp } from "./pixels.js";

const MOST_JUMPS = 100;

/** From what a model gives to what the chart shows. @type {Record<string, (output: number) => number>} */
const LINKS = {
  exp: Math.exp,
  logistic: (output) => 1 / (1 + Math.exp(-output)),
  logit: (p) => clamp(Math.log(p / (1 - p)), -40, 40),
};

/** @param {Runner} runner @param {number} time */
export function weightsAt(runner, time) {
  const place = runner.kept ? placeAmong(runner.kept, time) : time;
  return runner.weights.map((series) => valueAt(series, place));
}

/** The numbers in the equation. @param {Equation} equation @param {number[]} weights */
export function coefficientsOf({ matrix }, weights) {
  return matrix.map((row) => row.reduce((sum, entry, at) => sum + entry * weights[at], 0));
}

/** @param {Spec} predictor Basis columns, a formula or a network. @param {number[]} weights @returns {Float64Array} */
export function predict(predictor, weights) {
  const outputs = (predictor.shapes ? networkOutputs : outputsOf)(predictor, weights);
  return predictor.link ? outputs.map(LINKS[predictor.link]) : outputs;
}

/** @param {Spec} predictor @param {number[]} weights @returns {Float64Array} */
function outputsOf({ columns, formula, names, x, others }, weights) {
  if (formula) {
    const values = Object.fromEntries(weights.map((weight, at) => [names[at], weight]));
    return x.map((/** @type {number} */ place, /** @type {number} */ row) => {
      for (let at = 0; at < others.length; at++) values[`x${at + 1}`] = others[at][row];
      return evaluate(formula, Object.assign(values, { x: place }));
    });
  }
  const sum = new Float64Array(columns[0].length);
  weights.forEach((weight, at) => {
    const column = columns[at];
    for (let row = 0; row < sum.length; row++) sum[row] += weight * column[row];
  });
  return sum;
}

/** A layer's fitted values: its own if they stand still, or its runner's at this moment. @param {Moment} moment @param {Spec} layer @returns {Float64Array} */
export function predicted({ show, time }, layer) {
  return layer.fitted ?? predict(layer.predictor, weightsAt(show.runners[layer.runner], time));
}

/**
 * A runner's curve. A basis comes sampled finely enough for any weights. A formula's peaks and poles
 * move with its weights, so it is read at every pixel as well, and broken wherever it jumps.
 * @param {Moment} moment @param {Spec} layer
 */
export function curveOf(moment, layer) {
  const { projection, show, time } = moment;
  const { frame, invert, project } = projection;
  if (!layer.predictor.formula || !invert) return { x: layer.x, y: predicted(moment, layer) };
  const weights = weightsAt(show.runners[layer.runner], time);
  /** @param {ArrayLike<number>} x */
  const read = (x) => {
    // Any other input is the curve's group, which is the same all along it.
    const others = layer.predictor.others.map((/** @type {Numbers} */ [group]) =>
      Array(x.length).fill(group),
    );
    const y = predict({ ...layer.predictor, x: Float64Array.from(x), others }, weights);
    // From much further off, as beside a pole, rounding would swamp where a line enters the frame.
    return Array.from(y, (value, at) => ({
      across: x[at],
      value,
      y: clamp(project(x[at], value).y, -1e9, 1e9),
    }));
  };
  const pixels = Array.from(
    { length: frame.right - frame.left + 1 },
    (_, at) => invert({ x: frame.left + at, y: 0 }).x,
  );
  const x = Float64Array.from([...pixels, ...layer.x]).sort();
  const tall = frame.bottom - frame.top;
  let tries = MOST_JUMPS;
  const found = read(x).flatMap((place, at, places) => {
    const before = places[at - 1] ?? place;
    const crosses = Math.max(before.y, place.y) > frame.top && Math.min(before.y, place.y) < frame.bottom;
    if (!crosses || !(Math.abs(place.y - before.y) > tall / 20) || tries-- <= 0) return place;
    let [low, high, from, to] = [x[at - 1], x[at], before, place];
    for (let halving = 0; halving < 30; halving++) {
      const middle = (low + high) / 2;
      const [there] = read([middle]);
      if (Math.abs(there.y - from.y) > Math.abs(there.y - to.y)) [high, to] = [middle, there];
      else [low, from] = [middle, there];
      if (Math.abs(to.y - from.y) < 1) return place;
    }
    return [from, { ...from, value: Number.NaN }, to, place];
  });
  return { x: found.map(({ across }) => across), y: found.map(({ value }) => value) };
}
