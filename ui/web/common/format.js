// Numbers, equations and instructions as text.

export const DAY_MS = 86_400_000;

/** A size rounded to so many digits, with a tie going to the even one, and its power of ten.
 * @param {number} size @param {number} digits @returns {[string, number]} */
function significant(size, digits) {
  const [exact, power] = size
    .toExponential(digits + 30)
    .replace(".", "")
    .split("e");
  if (/^[02468]50*$/.test(exact.slice(digits - 1))) return [exact.slice(0, digits), Number(power)];
  const [rounded, raised] = size
    .toExponential(digits - 1)
    .replace(".", "")
    .split("e");
  return [rounded, Number(raised)];
}

/** The same text as `number` in ui/text/writing.py gives. @param {number} value @param {number} digits */
export function number(value, digits = 3) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "undefined" : value > 0 ? "∞" : "−∞";
  if (value === 0) return "0";
  const [figures, power] = significant(Math.abs(value), digits);
  const sign = value < 0 ? "−" : "";
  /** @param {string} text @param {number} whole How many of its digits come before the point. */
  const pointed = (text, whole) => `${text.slice(0, whole)}.${text.slice(whole)}`.replace(/\.?0*$/, "");
  if (power >= digits && power < 7) return sign + Number(figures.padEnd(power + 1, "0")).toLocaleString("en");
  if (power >= digits || power < -4) return `${sign}${pointed(figures, 1)}e${power}`;
  return sign + (power < 0 ? pointed("0".repeat(-power) + figures, 1) : pointed(figures, power + 1));
}

/** With thousands separated. @param {number} whole */
export const grouped = (whole) => whole.toLocaleString("en");

/** @param {Equation} equation @param {ArrayLike<number>} values */
const shownValues = ({ terms, negligible }, values) =>
  terms.map((_, at) => (Math.abs(values[at]) < negligible[at] ? 0 : values[at]));

/** A formula's parameters, each with its value. @param {Equation} equation @param {ArrayLike<number>} values */
export function parametersText(equation, values) {
  return shownValues(equation, values)
    .map((value, at) => `${equation.terms[at]}\u00a0=\u00a0${number(value, equation.digits)}`)
    .join(", ");
}

/** A model's equation with these values. @param {Equation} equation @param {ArrayLike<number>} values */
export function equationText(equation, values) {
  const [{ left, named, terms, digits }, shown] = [equation, shownValues(equation, values)];
  if (named) return `${left}  at  ${parametersText(equation, values)}`;
  const parts = terms.flatMap((term, at) =>
    shown[at] === 0
      ? []
      : [`${shown[at] < 0 ? "−" : "+"} ${number(Math.abs(shown[at]), digits)} ${term}`.trimEnd()],
  );
  return `${left} = ${parts.join(" ").replace(/^\+ /, "").replace(/^− /, "−") || "0"}`;
}

/** Where the pointer is a finger, "click" becomes "tap", and a point is held first, or the page would scroll.
 * @param {string} instruction */
export function forPointer(instruction) {
  if (!matchMedia("(pointer: coarse)").matches) return instruction;
  return instruction
    .replace("drag to move it", "hold it and then drag to move it")
    .replace(/\bclick(?=s?\b)/g, "tap")
    .replace(/\bClick(?=s?\b)/g, "Tap");
}
