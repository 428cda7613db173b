// The boundary between two classes, drawn from the log-odds on a grid: see ui/show/figures/classes.py.

import { placesOf, polyline, useLine, useRunnerLine } from "./marks.js";
import { predicted } from "./predict.js";

const TINT_SIDE = 160;
/** The opacity, out of 255, where the model is quite sure. */
const FULL_TINT = 56;
/** @type {ImageData | undefined} */
let pixels;
/** @type {HTMLCanvasElement | undefined} */
let sheet;

/** The pieces of the line of zeros, joined end to end so that dashes run on along it.
 * @param {ArrayLike<number>} outputs Row by row. @param {Numbers} x @param {Numbers} y @returns {number[][][]} */
function zeroLines(outputs, x, y) {
  const side = x.length;
  /** An edge is numbered twice its first corner, plus 1 if it goes up. @type {Map<number, number[]>} */
  const neighbours = new Map();
  /** @param {number} edge */
  const endsOf = (edge) => [edge >> 1, (edge >> 1) + (edge % 2 ? side : 1)];
  /** @param {number} edge */
  const isCrossed = (edge) => {
    const [from, to] = endsOf(edge).map((corner) => outputs[corner]);
    return from > 0 !== to > 0 && Number.isFinite(from - to);
  };
  for (let corner = 0; corner < outputs.length - side; corner++) {
    const above = outputs[corner] > 0;
    const alike = [1, side, side + 1].every((step) => outputs[corner + step] > 0 === above);
    if (alike || corner % side === side - 1) continue;
    const edges = [2 * corner, 2 * corner + 3, 2 * (corner + side), 2 * corner + 1].filter(isCrossed);
    for (let at = 0; at < edges.length - (edges.length % 2); at++)
      neighbours.set(edges[at], [...(neighbours.get(edges[at]) ?? []), edges[at ^ 1]]);
  }
  /** @param {number} edge */
  const placeOn = (edge) => {
    const [from, to] = endsOf(edge);
    const share = outputs[from] / (outputs[from] - outputs[to]);
    const [left, low] = [x[from % side], y[Math.floor(from / side)]];
    return [left + share * (x[to % side] - left), low + share * (y[Math.floor(to / side)] - low)];
  };
  const lines = [];
  const seen = new Set();
  // Open lines are begun at an end. Whatever is left after them is a loop.
  for (const [first, next] of [...neighbours].sort((a, b) => a[1].length - b[1].length)) {
    const line = [];
    for (let edge = /** @type {number | undefined} */ (first); edge !== undefined && !seen.has(edge); ) {
      seen.add(edge);
      line.push(placeOn(edge));
      edge = neighbours.get(edge)?.find((other) => !seen.has(other));
    }
    if (line.length) lines.push(next.length > 1 ? [...line, line[0]] : line);
  }
  return lines;
}

/** @param {string} hex */
const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** Each side in its class's colour, fading where the odds are even. It goes under all that is drawn already.
 * @param {Canvas} canvas @param {Layers["boundary"]} layer @param {ArrayLike<number>} outputs */
function tint({ pen, theme, projection }, { x, y }, outputs) {
  const side = x.length;
  const colours = [0, 1].map((group) => channels(theme.group(group)));
  pixels ??= new ImageData(TINT_SIDE, TINT_SIDE);
  sheet ??= Object.assign(document.createElement("canvas"), { width: TINT_SIDE, height: TINT_SIDE });
  const { data } = pixels;
  for (let at = 0; at < TINT_SIDE * TINT_SIDE; at++) {
    const across = (((at % TINT_SIDE) + 0.5) / TINT_SIDE) * (side - 1);
    const up = (1 - (Math.floor(at / TINT_SIDE) + 0.5) / TINT_SIDE) * (side - 1);
    const corner = Math.floor(up) * side + Math.floor(across);
    const low = outputs[corner] + (across % 1) * (outputs[corner + 1] - outputs[corner]);
    const high =
      outputs[corner + side] + (across % 1) * (outputs[corner + side + 1] - outputs[corner + side]);
    const lean = Math.tanh((low + (up % 1) * (high - low)) / 2); // 2p − 1
    const colour = colours[lean > 0 ? 1 : 0];
    for (let channel = 0; channel < 3; channel++) data[4 * at + channel] = colour[channel];
    data[4 * at + 3] = FULL_TINT * Math.abs(lean);
  }
  sheet.getContext("2d")?.putImageData(pixels, 0, 0);
  const [from, to] = [projection.project(x[0], y[side - 1]), projection.project(x[side - 1], y[0])];
  pen.globalCompositeOperation = "destination-over";
  pen.drawImage(sheet, from.x, from.y, to.x - from.x, to.y - from.y);
  pen.globalCompositeOperation = "source-over";
}

/** @param {Canvas} canvas @param {Layers["boundary"]} layer */
function boundary(canvas, layer) {
  const outputs = predicted(canvas, layer);
  if (layer.shaded) tint(canvas, layer, outputs);
  if (layer.fitted || layer.runner === null)
    useLine(canvas, canvas.theme.colour(layer.colour), layer.dashed ? 1.8 : 2.4, layer.dashed ? [8, 6] : []);
  else useRunnerLine(canvas, layer.runner, layer.runner === canvas.show.focus ? 2.8 : 2);
  for (const line of zeroLines(outputs, layer.x, layer.y)) {
    const [x, y] = [0, 1].map((axis) => line.map((place) => place[axis]));
    polyline(canvas, placesOf(canvas, x, y));
  }
  canvas.pen.stroke();
}

export const LAYERS = { boundary };
