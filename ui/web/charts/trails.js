// The motions of a path that grows with the clock. plotly draws a whole trace again when it changes, so a path is
// thinned to what the pixels show, and a frame costs the same at step 20,000 as at step 200.

import { number } from "../common/format.js";
import { valueAt } from "../stage/clock.js";
import {
  along,
  BREAK,
  distance,
  edgeMarks,
  fromPixels,
  isInside,
  label,
  lineOf,
  NOWHERE,
  perView,
} from "./pixels.js";

/** The places that all runners' paths in a chart may have together: in motion, and at rest. */
const [FEW_PLACES, MANY_PLACES] = [720, 4800];
const MOST_DOTS = 120;
/** One long stroke that crosses itself is far slower to paint than many short ones. */
const LONGEST_STROKE = 48;
const STRETCH = 8;
/** The steps behind a runner that are never left out. */
const RECENT = 12;

/** @typedef {Layers["trail"]} Trail */

/** @param {Trail} trail */
const lastOf = ({ coordinates }) => (coordinates[1]?.length ?? 1) - 1;

/** @param {Trail} trail @param {number[]} times NaN breaks the line. */
function valuesAt({ coordinates }, times) {
  const [x, y, z] = coordinates.map((series) =>
    Float64Array.from(times, (time) => (series && time >= 0 ? valueAt(series, time) : time)),
  );
  return z ? { x, y, z } : { x, y };
}

/** @param {Moment} moment @param {Trail} trail @param {number} time */
function placeAt({ projection }, { coordinates: [x, y, z] }, time) {
  return projection.project(
    x ? valueAt(x, time) : time,
    y ? valueAt(y, time) : time,
    z ? valueAt(z, time) : 0,
  );
}

/** The steps that move by `least` pixels or more. @param {Moment} moment @param {Trail} trail @param {number} least */
function movingSteps(moment, trail, least) {
  const { frame } = moment.projection;
  const side = (/** @type {Place} */ { x, y }) =>
    Number(x < frame.left) +
    2 * Number(x > frame.right) +
    4 * Number(y < frame.top) +
    8 * Number(y > frame.bottom);
  const [steps, last] = [[0], lastOf(trail)];
  for (let step = 1, from = placeAt(moment, trail, 0); step <= last; step++) {
    const place = placeAt(moment, trail, step);
    if (Math.abs(place.x - from.x) + Math.abs(place.y - from.y) < least) continue;
    const outside = side(from) & side(place);
    if (outside && step < last && outside & side(placeAt(moment, trail, step + 1))) continue;
    steps.push(step);
    from = place;
  }
  return steps;
}

/** A path too tangled to draw whole keeps its beginning, and stretches of the rest. No line joins steps that
 * are not neighbours. @param {Moment} moment @param {Trail} trail @param {number} most */
function pathSteps(moment, trail, most) {
  let steps = movingSteps(moment, trail, 1);
  if (steps.length > most) steps = movingSteps(moment, trail, 4);
  const whole = steps.length > most ? most >> 1 : steps.length;
  const stride = Math.max(Math.ceil((STRETCH * (steps.length - whole)) / whole), STRETCH + 1);
  return steps.flatMap((step, at) => {
    if (at < whole) return at % LONGEST_STROKE || !at ? step : [step, Number.NaN, step];
    const within = (at - whole) % stride;
    return within < STRETCH ? step : within === STRETCH ? Number.NaN : [];
  });
}

/** For a graph by step: the highest and lowest in each column of the view.
 * @param {Moment} moment @param {Trail} trail @param {number} most */
function graphSteps(moment, trail, most) {
  const { left, right } = moment.projection.frame;
  const [steps, last, width] = [[0], lastOf(trail), Math.max((2 * (right - left)) / most, 1)];
  for (let step = 1; step <= last; ) {
    const first = placeAt(moment, trail, step);
    let [high, low, top, bottom] = [step, step, first.y, first.y];
    for (step++; step <= last; step++) {
      const { x, y } = placeAt(moment, trail, step);
      if (x - first.x >= width) break;
      if (y < top) [high, top] = [step, y];
      if (y > bottom) [low, bottom] = [step, y];
    }
    if (first.x < left - width) steps.length = 0;
    steps.push(...new Set([Math.min(high, low), Math.max(high, low)]));
    if (first.x > right) break;
  }
  return steps;
}

/** @param {Moment} moment @param {Trail} meta @param {Spec} trace */
export function trail(moment, meta, trace) {
  const most = Math.min(
    (moment.coarse ? FEW_PLACES : MANY_PLACES) / moment.show.runners.length,
    moment.coarse ? 360 : 3000,
  );
  const steps = perView(moment, meta, () => (meta.dots ? pathSteps : graphSteps)(moment, meta, most));
  const time = Math.min(moment.time, lastOf(meta));
  const recent = Math.max(Math.floor(time) - RECENT, 0);
  const end = steps.findIndex((step) => step >= recent);
  const times = end < 0 ? [...steps] : steps.slice(0, end);
  for (let step = recent; step < time; step++) times.push(step);
  return { ...valuesAt(meta, [...times, time]), line: lineOf(moment, meta.runner, trace) };
}

/** A dot where each of the first long steps lands. @param {Moment} moment @param {Trail} meta */
export function steps(moment, meta) {
  const long = perView(moment, meta, () => {
    const most = MOST_DOTS / Math.sqrt(moment.show.runners.length);
    /** @type {number[]} */
    const found = [];
    for (let step = 1; step <= lastOf(meta) && found.length < most; step++)
      if (distance(placeAt(moment, meta, step - 1), placeAt(moment, meta, step)) > 5 * moment.theme.scale)
        found.push(step);
    return found;
  });
  return valuesAt(
    meta,
    long.filter((step) => step <= moment.time),
  );
}

/** The runner itself. @param {Moment} moment @param {Trail} meta @param {Spec} trace */
export function head(moment, meta, trace) {
  const time = Math.min(moment.time, lastOf(meta));
  const at = placeAt(moment, meta, time);
  const colour = meta.ink ? "$ink" : trace.marker.color;
  const place = isInside(moment.projection.frame, at)
    ? valuesAt(meta, [time])
    : edgeMarks(moment, [at], colour);
  return { ...place, ...label(moment, at, trace) };
}

/** On a cut through many weights, a runner over the minimum may still be far from it: a ring shows how far.
 * @param {Moment} moment @param {Trail} meta @param {Spec} trace */
export function gap(moment, meta, trace) {
  const time = Math.min(moment.time, lastOf(meta));
  const [at, { x, y, z }] = [placeAt(moment, meta, time), valuesAt(meta, [time])];
  if (!meta.gap || !isInside(moment.projection.frame, at) || (meta.arrived && time === lastOf(meta)))
    return NOWHERE;
  const aside = moment.projection.project(x[0] + valueAt(meta.gap, time), y[0], z?.[0]);
  const radius = Math.min(11 * moment.theme.scale + distance(at, aside), 2000);
  const ring = Array.from({ length: 49 }, (_, corner) => along(at, (corner * Math.PI) / 24, radius));
  const below = { x: at.x, y: at.y + 28 * moment.theme.scale };
  const words = meta.away ? `${number(valueAt(meta.away, time), 2)} ${trace.text[0]}` : "";
  return {
    ...fromPixels(moment, [below, BREAK, ...ring]),
    ...label(moment, below, trace, words),
  };
}
