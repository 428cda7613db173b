// Where an axis has its ticks, and what they say.

import { DAY_MS, dateText, number } from "../common/format.js";

/** @typedef {{value: number, text: string}} Tick */

const MONTHS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000];
const SECONDS = [1, 10, 60, 300, 900, 3600, 10_800, 21_600, 43_200, 86_400, 172_800, 604_800, 1_209_600];

/** @param {number[]} range @param {number} most @param {number} least The smallest gap allowed. @returns {Tick[]} */
function linearTicks([low, high], most, least = 0) {
  const wanted = Math.max((high - low) / most, least);
  const power = Math.floor(Math.log10(wanted));
  const times = [1, 2, 5].find((each) => each * 10 ** power >= wanted) ?? 10;
  const first = Math.ceil(low / (times * 10 ** power));
  const digits = Math.floor(Math.log10(Math.max(-low, high))) - power + 1;
  return Array.from({ length: most + 1 }, (_, at) => Number(`${(first + at) * times}e${power}`))
    .filter((value) => value <= high)
    .map((value) => ({ value, text: number(value, Math.min(Math.max(digits, 6), 16)) }));
}

/** Powers of ten, with round numbers between where there are few of those.
 * @param {number[]} range As powers of ten. @param {number} most @returns {Tick[]} */
function logTicks([low, high], most) {
  const decades = high - low;
  if (decades < 0.9) return linearTicks([10 ** low, 10 ** high], Math.min(most, 6));
  const between = 3 * decades <= most ? [1, 2, 5] : 2 * decades <= most || decades < 2 ? [1, 3] : [1];
  const stride = Math.ceil(decades / most);
  const values = [];
  for (let power = Math.floor(low / stride) * stride; power <= high; power += stride)
    values.push(...between.map((digit) => Number(`${digit}e${power}`)));
  /** @param {number} value */
  const text = (value) =>
    value >= 1e-3 && value < 1e5 ? number(value, 6) : value.toExponential(0).replace("e+", "e");
  return values
    .filter((value) => Math.log10(value) >= low && Math.log10(value) <= high)
    .map((value) => ({ value, text: text(value) }));
}

/** Round dates, on an axis that counts days since 1970. @param {number[]} range @param {number} most @returns {Tick[]} */
function dateTicks([low, high], most) {
  const gap = (high - low) / most;
  const first = new Date(low * DAY_MS);
  const months = MONTHS.find((count) => count * 30.4 >= gap) ?? 12_000;
  const days = (SECONDS.find((count) => count >= gap * 86_400) ?? 0) / 86_400;
  const month = Math.floor((first.getUTCFullYear() * 12 + first.getUTCMonth()) / months) * months;
  let [from, to] = [0, months < 12 ? 7 : 4];
  if (days) [from, to] = days >= 1 ? [0, 10] : days >= 1 / 1440 ? [5, 16] : [11, 19];
  return Array.from({ length: most + 2 }, (_, at) =>
    days ? (Math.ceil(low / days) + at) * days : Date.UTC(2000, month + at * months - 24_000) / DAY_MS,
  )
    .filter((value) => value >= low && value <= high)
    .map((value) => ({ value, text: dateText(value, from, to) }));
}

/** About `most` ticks, or fewer. @param {Spec} axis @param {number[]} range @param {number} most @returns {Tick[]} */
export function ticksFor({ type, dates, dtick, tickvals, ticktext }, range, most) {
  if (tickvals)
    return Array.from(tickvals, (value, at) => ({ value, text: ticktext?.[at] ?? number(value, 6) }));
  if (type === "log") return logTicks(range, most);
  if (dates && Math.max(-range[0], range[1]) < 700_000) return dateTicks(range, most);
  const ticks = linearTicks(range, most, dtick);
  return ticks.length > 1 ? ticks : linearTicks(range, 5, dtick); // One alone gives no scale.
}
