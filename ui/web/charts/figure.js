// From Python's description of a figure to what plotly is handed at one moment.

import { DAY_MS } from "../common/format.js";
import * as motions from "./motions.js";
import { units } from "./network.js";
import { clamp, NOWHERE, placeLabels } from "./pixels.js";
import * as trails from "./trails.js";

/** By a trace's `meta.motion`. @type {Record<string, (moment: Moment, meta: any, trace: Spec) => Spec>} */
const MOTIONS = { ...motions, ...trails, units };
const AXES = ["x", "y", "z"];
/** What can change in each type of trace without the figure being drawn again. @type {Record<string, string[]>} */
const MOVABLE = {
  scatter: ["x", "y", "text", "textposition", "marker", "customdata", "error_x", "error_y"],
  contour: ["z"],
  heatmap: ["z"],
};
/** plotly knows the years 0 to 9999. */
const [FIRST_DAY, LAST_DAY] = [-719_000, 2_932_000];
const MOST_TITLE_LINES = 3;

/** Whether two parts of a figure are equal. @param {any} one @param {any} other @returns {boolean} */
export function same(one, other) {
  if (Object.is(one, other)) return true;
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return false;
  if (one.length === undefined)
    return Object.keys({ ...one, ...other }).every((key) => same(one[key], other[key]));
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) if (!same(one[at], other[at])) return false;
  return true;
}

/** Each trace where its motion puts it. @param {Spec[]} traces @param {Moment} moment @param {Set<string>} hidden Legend groups. */
export function tracesAt(traces, moment, hidden) {
  const placed = traces.map((trace) => {
    const { meta } = trace;
    if (hidden.has(trace.legendgroup)) return { ...trace, visible: "legendonly" };
    const moved = meta.motion ? { ...trace, ...MOTIONS[meta.motion](moment, meta, trace) } : trace;
    moment.traces.push(moved);
    return moved.x.length || moved.z ? moved : { ...moved, ...NOWHERE };
  });
  placeLabels(moment);
  return placed;
}

/** What differs in each trace, by its index, or null if plotly has to draw the whole figure again.
 * @param {Spec[]} before @param {Spec[]} after */
export function movesBetween(before, after) {
  if (before.length !== after.length) return null;
  /** @type {Map<number, Spec>} */
  const moves = new Map();
  for (const [at, trace] of after.entries()) {
    const old = before[at];
    const keys = Object.keys({ ...old, ...trace }).filter(
      (key) => key !== "meta" && !same(old[key], trace[key]),
    );
    if (!keys.length) continue;
    if (!keys.every((key) => MOVABLE[trace.type]?.includes(key) && trace[key])) return null;
    if ((trace.error_x || trace.error_y) && old.x.length !== trace.x.length) return null; // New bars would have no colour.
    const move = Object.fromEntries(keys.map((key) => [key, trace[key]]));
    moves.set(at, move.marker ? { ...move, marker: { angle: 0, ...move.marker } } : move);
  }
  return moves;
}

/** plotly reads a bare number on a date axis in the visitor's time zone. @param {number} day */
function dateOf(day) {
  if (Number.isNaN(day)) return null;
  return new Date(Math.round(clamp(day, FIRST_DAY, LAST_DAY) * DAY_MS)).toISOString().slice(0, -1);
}

/** A copy of a trace, or of a change to one, with its colours looked up and its dates written out.
 * @param {Spec} trace @param {Spec} layout @param {PlotState} state */
export function plotlyTrace({ meta: _, ...trace }, layout, { theme, show }) {
  const painted = theme.paint(trace, show.focus);
  /** @param {any} days @returns {unknown} */
  const dates = (days) => (typeof days === "number" ? dateOf(days) : Array.from(days, dates));
  for (const name of AXES) {
    if (!painted[name] || (layout.scene ?? layout)[`${name}axis`]?.type !== "date") continue;
    painted[name] = dates(painted[name]);
    const bars = painted[`error_${name}`];
    if (bars) bars.array = Array.from(bars.array, (days) => Number(days) * DAY_MS);
  }
  return painted;
}

/** plotly cannot wrap a title. @param {string} text Its entities count as one letter. @param {number} letters In a line. */
function wrapped(text, letters, most = MOST_TITLE_LINES) {
  const letter = "(?:&#\\d+;|[^&])";
  const lines = text.match(new RegExp(`${letter}{1,${letters}}(?: |$)|${letter}{1,${letters}}`, "gu")) ?? [];
  return lines.slice(0, most).join("<br>") + (lines.length > most ? "…" : "");
}

/** Asked for over 1.4 ticks to a decade, plotly labels 1, 2 and 5, and for over 3.3 all nine digits, however long
 * the labels are. @param {number[]} range In powers of ten. @param {number} pixels @param {boolean} across */
function logTicks([low, high], pixels, across) {
  const decades = high - low;
  if (decades < 1) return 4;
  const label = across ? 6.5 * (Math.min(Math.max(-low, high), 6) + 2) : 14;
  const perDecade = (0.3 * pixels) / decades > label ? 3.3 : 1.4;
  return Math.floor(Math.min(perDecade * decades, Math.max(pixels / 50, 3), 10));
}

/** @param {Spec} layout @param {PlotState} state @param {Size} size */
export function plotlyLayout(layout, { theme, show }, size) {
  const painted = { ...theme.paint(layout, show.focus), ...size };
  const { scene, font, margin } = /** @type {Spec} */ (painted);
  font.family ??= theme.family;
  for (const side in margin) margin[side] *= theme.scale;
  for (const name of AXES) {
    const axis = (scene ?? painted)[`${name}axis`];
    if (!axis) continue;
    const room = (name === "x" ? size.width : size.height) / theme.scale - 70;
    axis.title.text = wrapped(
      axis.title.text,
      scene ? 40 : Math.max(Math.floor(room / 6.2), 14),
      scene ? 1 : 3,
    );
    if (!scene)
      margin[name === "x" ? "b" : "l"] += 17 * theme.scale * (axis.title.text.split("<br>").length - 1);
    if (axis.type === "log") axis.nticks = logTicks(axis.range, room, name === "x");
    if (axis.type === "date") axis.range = axis.range.map(dateOf);
  }
  if (scene) {
    // The camera fits the box to the height alone. A narrow view needs a smaller floor, which leaves it more height.
    const box = scene.aspectratio;
    const side = Math.min(box.x, (0.88 * size.width) / size.height);
    Object.assign(box, { x: side, y: side, z: Math.min(box.z + 0.6 * (box.x - side), 1.6 * side) });
    // The axes' titles keep their size, so a low chart needs more of its height for them.
    for (const name of AXES) box[name] *= Math.min(0.6 + size.height / 950, 1);
  }
  return /** @type {Spec} */ (painted);
}
