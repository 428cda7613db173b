// The value of a formula that Python has parsed, with the functions of core/formula/tree.py.

/** @typedef {number | string | [string, ...unknown[]]} Tree */

/**
 * The real part of Faddeeva's w(x + iy) for y ≥ 0: the trapezoid rule on (y/π)∫exp(−t²)/((x − t)² + y²) dt,
 * with x midway between two nodes, and the pole's residue added.
 * @param {number} x @param {number} y
 */
function faddeeva(x, y) {
  const h = 0.5;
  let sum = 0;
  for (let k = -14.5; k < 15; k++) {
    const t = (x % h) + k * h;
    sum += Math.exp(-t * t) / ((x - t) ** 2 + y * y);
  }
  const pole = (2 * Math.exp(y * y - x * x) * Math.cos(2 * x * y)) / (1 + Math.exp((2 * Math.PI * y) / h));
  return (sum * h * y) / Math.PI + (y < Math.PI / h ? pole : 0);
}

/** @param {number} x @returns {number} */
function erfc(x) {
  return x < 0 ? 2 - erfc(-x) : x > 30 ? 0 : Math.exp(-x * x) * faddeeva(0, x);
}

/** By Stirling's series at x + 15, and by reflection for x ≤ 0. @param {number} x @returns {number} */
function gamma(x) {
  if (x <= 0) return Number.isInteger(x) ? Number.NaN : Math.PI / (Math.sin(Math.PI * x) * gamma(1 - x));
  const far = x + 15;
  const series = 1 / (12 * far) - 1 / (360 * far ** 3) + 1 / (1260 * far ** 5) - 1 / (1680 * far ** 7);
  let logarithm = (far - 0.5) * Math.log(far) - far + 0.5 * Math.log(2 * Math.PI) + series;
  for (let k = 0; k < 15; k++) logarithm -= Math.log(x + k);
  return Math.exp(logarithm);
}

/** Those that Math lacks. @type {Record<string, (a: number, b: number, c: number) => number>} */
const FUNCTIONS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => a ** b,
  "<": (a, b) => Number(a < b),
  "<=": (a, b) => Number(a <= b),
  ">": (a, b) => Number(a > b),
  ">=": (a, b) => Number(a >= b),
  "==": (a, b) => Number(a === b),
  "!=": (a, b) => Number(a !== b),
  if: (test, a, b) => (test === 0 ? b : a),
  ln: Math.log,
  erf: (x) => 1 - erfc(x),
  erfc,
  gamma,
  voigt(x, sigma, width) {
    const unit = Math.SQRT2 * (Math.abs(sigma) || 1e-9 * Math.abs(width));
    return faddeeva(x / unit, Math.abs(width) / unit) / (unit * Math.sqrt(Math.PI));
  },
};

/** @param {Tree} tree @param {Record<string, number>} values @returns {number} */
export function evaluate(tree, values) {
  if (typeof tree === "number") return tree;
  if (typeof tree === "string") return values[tree];
  const [symbol, first, second = 0, third] = /** @type {[string, Tree, Tree?, Tree?]} */ (tree);
  const [a, b] = [evaluate(first, values), evaluate(second, values)];
  const own = FUNCTIONS[symbol];
  return own ? own(a, b, evaluate(third ?? 0, values)) : /** @type {Spec} */ (Math)[symbol](a, b);
}
