// Numbers and equations as text.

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

/** The same text as `number` in ui/text/numbers.py gives. @param {number} value @param {number} digits */
export function number(value, digits = 3) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "undefined" : "∞";
  if (value === 0) return "0";
  const [figures, power] = significant(Math.abs(value), digits);
  const sign = value < 0 ? "−" : "";
  /** @param {string} text @param {number} whole How many of its digits come before the point. */
  const pointed = (text, whole) => `${text.slice(0, whole)}.${text.slice(whole)}`.replace(/\.?0*$/, "");
  if (power >= digits && power < 7) return sign + Number(figures.padEnd(power + 1, "0")).toLocaleString("en");
  if (power >= digits || power < -4) return `${sign}${pointed(figures, 1)}e${power}`;
  return sign + (power < 0 ? pointed("0".repeat(-power) + figures, 1) : pointed(figures, power + 1));
}

/** The right-hand side of a model's equation. @param {Equation} equation @param {ArrayLike<number>} values */
export function equationText({ left, named, terms, digits, negligible }, values) {
  const shown = terms.map((_, at) => (Math.abs(values[at]) < negligible[at] ? 0 : values[at]));
  if (named)
    return `${left}  at  ${terms.map((name, at) => `${name}\u00a0=\u00a0${number(shown[at], digits)}`).join(", ")}`;
  const parts = terms.flatMap((term, at) =>
    shown[at] === 0
      ? []
      : [`${shown[at] < 0 ? "−" : "+"} ${number(Math.abs(shown[at]), digits)} ${term}`.trimEnd()],
  );
  return `${left} = ${parts.join(" ").replace(/^\+ /, "").replace(/^− /, "−") || "0"}`;
}
