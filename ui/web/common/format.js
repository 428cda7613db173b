// Numbers, equations and dates as text.

const DAY_MS = 86_400_000;

/** @param {number} value @param {number} digits */
export function number(value, digits = 3) {
  if (!Number.isFinite(value)) return "too large";
  const rounded = Number(value.toPrecision(Math.min(digits, 17)));
  const size = Math.abs(rounded);
  const plain = size === 0 || (size >= 1e-4 && size < Math.max(1e7, 10 ** digits));
  return (plain ? String(rounded) : rounded.toExponential().replace("e+", "e")).replace(/^-/, "−");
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

/**
 * Ticks at round dates for an axis that counts days since 1970. plotly's own date axis would read numbers
 * in the viewer's time zone.
 * @param {number[]} range @param {number} most
 */
export function dateTicks([low, high], most) {
  if (Math.max(-low, high) > 700_000) return {};
  const gap = (high - low) / most;
  const first = new Date(low * DAY_MS);
  const months =
    [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000].find((count) => count * 30.4 >= gap) ?? 12_000;
  const days = [
    1 / 86_400,
    1 / 8640,
    1 / 1440,
    1 / 288,
    1 / 96,
    1 / 24,
    1 / 8,
    1 / 4,
    1 / 2,
    1,
    2,
    7,
    14,
  ].find((count) => count >= gap);
  const month = Math.floor((first.getUTCFullYear() * 12 + first.getUTCMonth()) / months) * months;
  const tickvals = Array.from({ length: most + 2 }, (_, at) =>
    days ? (Math.ceil(low / days) + at) * days : Date.UTC(2000, month + at * months - 24_000) / DAY_MS,
  );
  const [from, to] = !days
    ? [0, months < 12 ? 7 : 4]
    : days >= 1
      ? [0, 10]
      : days >= 1 / 1440
        ? [5, 16]
        : [11, 19];
  const text = (/** @type {number} */ day) =>
    new Date(Math.round(day * DAY_MS)).toISOString().slice(from, to);
  return { tickvals, ticktext: tickvals.map((day) => text(day).replace("T", " ")) };
}

/** Ticks for a log axis: powers of ten, with round numbers between where there are few of those.
 * @param {number[]} range As powers of ten. @param {number} most */
export function logTicks([low, high], most) {
  const decades = high - low;
  if (decades < 0.9) {
    const gap = (10 ** high - 10 ** low) / Math.min(most, 6);
    const unit = 10 ** Math.floor(Math.log10(gap));
    return { dtick: `L${unit * ([1, 2, 5].find((times) => times * unit >= gap) ?? 10)}` };
  }
  const between = 3 * decades <= most ? [1, 2, 5] : 2 * decades <= most ? [1, 3] : [1];
  const stride = Math.ceil(decades / most);
  const tickvals = [];
  for (let power = Math.floor(low / stride) * stride; power <= high; power += stride) {
    tickvals.push(...between.map((digit) => Number(`${digit}e${power}`)));
  }
  const text = (/** @type {number} */ value) =>
    value >= 1e-3 && value < 1e5 ? number(value) : value.toExponential(0).replace("e+", "e");
  return { tickvals, ticktext: tickvals.map(text) };
}
