// Layers of data points. Beside x and y, one may have, for each point: its `rows`, `group` and `sigma`, and
// whether it is a `test` point or is left `out`.

import {
  colourOf,
  crossOutline,
  edgeMark,
  isInside,
  placesOf,
  pointOutline,
  ring,
  segment,
  useLine,
} from "./marks.js";
import { predicted } from "./predict.js";

/** Up to this many are drawn large, to be picked up. */
export const FEW_POINTS = 60;

/** Where a layer's points are at this moment. @param {Canvas} canvas @param {Spec} layer */
export function pointPlaces(canvas, layer) {
  return placesOf(canvas, layer.x, layer.y ?? predicted(canvas, layer), layer.z);
}

/** @param {Canvas} canvas @param {Layers["points"]} layer @param {string} plain The colour of a point that is in no group. */
function errorBars(canvas, { x, y, sigma, group, out }, plain) {
  const { pen, projection, theme } = canvas;
  const cap = x.length > FEW_POINTS ? 0 : 4 * theme.scale;
  pen.globalAlpha = cap ? 0.8 : 0.35;
  for (let at = 0; sigma && at < sigma.length; at++) {
    const [low, high] = placesOf(canvas, [x[at], x[at]], [y[at] - sigma[at], y[at] + sigma[at]]);
    useLine(canvas, out?.[at] ? theme.colour("line") : group ? theme.group(group[at]) : plain, 1.2);
    segment(pen, projection.frame, low, high, false);
    for (const end of [low, high])
      segment(pen, projection.frame, { x: end.x - cap, y: end.y }, { x: end.x + cap, y: end.y }, false);
    pen.stroke();
  }
}

/** @param {Canvas} canvas @param {Spec} layer @param {Place[]} places @param {string} plain */
function dots(canvas, { test, group, out, size, hollow }, places, plain) {
  const { pen, theme } = canvas;
  const seen = places.filter((place) => isInside(canvas.projection.frame, place)).length;
  const few = seen <= FEW_POINTS;
  const radius = theme.scale * Math.min(size / 2 || 5, seen > 500 ? 2 : few ? 9 : 3);
  places.forEach((place, at) => {
    pen.globalAlpha = few || out?.[at] ? 1 : 0.7;
    if (out?.[at]) {
      useLine(canvas, theme.colour("muted"), 1.8);
      crossOutline(pen, place, Math.max(0.9 * radius, 4));
      pen.stroke();
      return;
    }
    const colour = group?.[at] === undefined ? plain : theme.group(group[at]);
    const open = Boolean(hollow || test?.[at]);
    useLine(canvas, open ? colour : theme.colour("paper"), open ? 1.5 : 1);
    pointOutline(pen, place, radius, group?.[at]);
    pen.fillStyle = open ? theme.colour("paper") : colour;
    pen.fill();
    if (open || few) pen.stroke();
  });
  pen.globalAlpha = 1;
}

/** @param {Canvas} canvas @param {Layers["points"]} layer */
function points(canvas, layer) {
  const colour = canvas.theme.colour(layer.colour ?? "ink");
  if (layer.sigma && !layer.z) errorBars(canvas, layer, colour);
  dots(canvas, layer, pointPlaces(canvas, layer), colour);
}

/** Rings around the rows that this step's batch used. @param {Canvas} canvas @param {Layers["points" | "versus"]} layer */
function lightBatch(canvas, layer) {
  const { show, time, theme } = canvas;
  if (show.batch?.step !== time || !layer.rows) return;
  const lit = new Set(show.batch.rows);
  for (const [at, place] of pointPlaces(canvas, layer).entries())
    if (lit.has(layer.rows[at])) ring(canvas, place, theme.runner(show.focus));
}

/** Points whose heights are a runner's predictions. @param {Canvas} canvas @param {Layers["versus"]} layer */
function versus(canvas, layer) {
  const places = pointPlaces(canvas, layer);
  const [colour, { frame }] = [colourOf(canvas, layer), canvas.projection];
  dots(canvas, layer, places, colour);
  for (const place of places.filter((each) => !isInside(frame, each)).slice(0, 20))
    edgeMark(canvas, place, colour);
  lightBatch(canvas, layer);
}

/** @param {Canvas} canvas @param {Spec} layer */
function crosses(canvas, layer) {
  useLine(canvas, colourOf(canvas, layer), 1.2);
  for (const place of pointPlaces(canvas, layer))
    crossOutline(canvas.pen, place, 0.5 * layer.size * canvas.theme.scale);
  canvas.pen.stroke();
}

/** A scatter trace in plotly's schema as layers, so that plain charts need no plotly. @param {Spec} trace @returns {Spec[]} */
export function scatterLayers({ mode, line, marker = {}, opacity, ...rest }) {
  const layers = [];
  const colour = (marker.color ?? line.color).slice(1);
  if (mode.includes("lines"))
    layers.push({
      ...rest,
      rows: null,
      type: "line",
      colour,
      dash: line.dash,
      width: line.width,
      alpha: opacity,
    });
  if (mode.includes("markers")) {
    const { symbol = "", size = 6 } = marker;
    const type = symbol.startsWith("x") ? "crosses" : "points";
    layers.push({ ...rest, type, colour, size: size + 1, hollow: symbol.endsWith("open") });
  }
  return layers;
}

export const LAYERS = { points: lightBatch, versus };
export const STILL_LAYERS = { points, crosses };
