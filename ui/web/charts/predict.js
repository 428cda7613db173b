// A model's values for given weights, to draw its curve. Every weight comes from Python.

import { valueAt } from "../stage/clock.js";

/** @type {Record<string, (a: number, b: number) => number>} */
const OPERATIONS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => a ** b,
  ln: Math.log,
};

/** @typedef {number | string | [string, ...unknown[]]} Tree */

/** @param {Tree} tree Parsed in Python, whose functions are named as in Math. @param {Record<string, number>} values @returns {number} */
function evaluate(tree, values) {
  if (typeof tree === "number") return tree;
  if (typeof tree === "string") return values[tree];
  const [symbol, first, second = 0] = /** @type {[string, Tree, Tree?]} */ (tree);
  const operation = OPERATIONS[symbol] ?? /** @type {Spec} */ (Math)[symbol];
  return operation(evaluate(first, values), evaluate(second, values));
}

/** @param {Runner} runner @param {number} time */
export function weightsAt(runner, time) {
  return runner.weights.map((series) => valueAt(series, time));
}

/** The numbers in the equation. @param {Equation} equation @param {number[]} weights */
export function coefficientsOf({ matrix }, weights) {
  return matrix.map((row) => row.reduce((sum, entry, at) => sum + entry * weights[at], 0));
}

/** @param {Spec} predictor Basis columns, or a formula. @param {number[]} weights @returns {Float64Array} */
export function predict({ columns, formula, names, x }, weights) {
  if (formula) {
    const values = Object.fromEntries(weights.map((weight, at) => [names[at], weight]));
    return x.map((/** @type {number} */ place) => evaluate(formula, Object.assign(values, { x: place })));
  }
  const sum = new Float64Array(columns[0].length);
  weights.forEach((weight, at) => {
    const column = columns[at];
    for (let row = 0; row < sum.length; row++) sum[row] += weight * column[row];
  });
  return sum;
}
