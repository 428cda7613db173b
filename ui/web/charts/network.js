// The diagram of a network, and its units in the fit chart. The diagram has hundreds of lines that all change at
// every step, so it is painted on the canvas above an empty figure.

import { freshPen } from "./canvas.js";
import { forward, heightsOf, shadesOf } from "./layers.js";
import { BREAK, clamp, distance, fromPixels } from "./pixels.js";
import { weightsAt } from "./predict.js";
import { BaseTool } from "./tools.js";

/** The share of the fit chart's height that the units have. */
const STRIP = 0.2;
/** The least milliseconds between two paintings of the diagram during playback, which leaves time for the fit chart. */
const PAINT_GAP = 45;

/** @typedef {Unit & Place & {side: number}} Tile A unit's picture, by its middle. */

/** As last painted. @type {WeakMap<HTMLCanvasElement, Tile[]>} */
const tilesOn = new WeakMap();
/** @type {WeakMap<HTMLCanvasElement, number>} */
const paintedAt = new WeakMap();
/** The pictures of all units in one image. @type {HTMLCanvasElement | undefined} */
let atlas;

/** @param {Unit | undefined} one @param {Unit | undefined} other */
const isSame = (one, other) => one?.layer === other?.layer && one?.index === other?.index;

/** @param {Layers["diagram"]} meta @param {Unit} unit */
function nameOf({ names, predictor }, { layer, index }) {
  if (layer === predictor.shapes.length) return names[names.length - 1];
  return layer ? `Layer ${layer}, unit ${index + 1}` : names[index];
}

/** A column for each layer. @param {number[]} counts @param {Frame} frame @param {number} scale @returns {Tile[][]} */
function layOutTiles(counts, { left, top, right, bottom }, scale) {
  const largest = Math.min(46 * scale, (right - left) / counts.length / 1.55);
  return counts.map((count, layer) => {
    const named = layer === 0 && count <= 6;
    const pitch = Math.min((bottom - top) / count, largest + (named ? 34 : 10) * scale);
    const side = Math.min(named ? pitch - 16 * scale : 0.88 * pitch, largest);
    const x = left + largest / 2 + (layer * (right - left - largest)) / (counts.length - 1);
    return Array.from({ length: count }, (_, index) => {
      return { layer, index, side, x, y: (top + bottom) / 2 + pitch * (index - (count - 1) / 2) };
    });
  });
}

/** Thicker and darker for a larger weight. @param {Pen} pen @param {Tile[][]} columns @param {number[]} weights @param {Moment} moment */
function paintWeights(pen, columns, weights, { theme, unit: pointed }) {
  const colours = [theme.group(0), theme.group(1)];
  let at = 0;
  for (const to of columns.slice(1).flat()) {
    const before = columns[to.layer - 1];
    const crowd = Math.min(1, 5 / Math.sqrt(before.length * columns[to.layer].length));
    for (const from of before) {
      const weight = weights[at++];
      const [size, own] = [1 - 2 / (2 + Math.abs(weight)), isSame(pointed, from) || isSame(pointed, to)];
      pen.globalAlpha = own ? 0.95 : (0.2 + 0.75 * size) * (pointed ? 0.15 : 0.3 + 0.7 * crowd);
      pen.lineWidth = theme.scale * (0.4 + 3 * size * (own ? 1 : crowd));
      pen.strokeStyle = colours[Number(weight > 0)];
      pen.beginPath();
      pen.moveTo(from.x + from.side / 2, from.y);
      pen.lineTo(to.x - to.side / 2, to.y);
      pen.stroke();
    }
    at++;
  }
  pen.globalAlpha = 1;
}

/** The pictures over two inputs, one under another. @param {Float64Array[]} shades @param {number} side @param {Moment} moment */
function paintAtlas(shades, side, { theme }) {
  const image = new ImageData(side, (side + 2) * shades.length);
  const pixels = new DataView(image.data.buffer);
  const [negative, positive] = [0, 1].map((at) => Number.parseInt(theme.group(at).slice(1), 16) << 8);
  // The first and last row stand twice, so that no picture blurs into the next.
  for (const [unit, values] of shades.entries())
    for (let row = -1, at = 4 * side * (side + 2) * unit; row <= side; row++)
      for (let column = 0; column < side; column++, at += 4) {
        const shade = values[(side - 1 - clamp(row, 0, side - 1)) * side + column];
        pixels.setInt32(at, (shade > 0 ? positive : negative) | (215 * Math.abs(shade)));
      }
  atlas ??= document.createElement("canvas");
  if (atlas.width !== image.width || atlas.height !== image.height)
    [atlas.width, atlas.height] = [image.width, image.height];
  atlas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return atlas;
}

/** The picture over one input. @param {Pen} pen @param {Tile} tile @param {Float64Array} shades @param {Moment} moment */
function paintCurve(pen, { x, y, side }, shades, { theme }) {
  Object.assign(pen, { strokeStyle: theme.colour("accent"), lineWidth: Math.min(1 + side / 50, 2.5) });
  pen.beginPath();
  for (const [at, shade] of shades.entries())
    pen.lineTo(x + side * (at / (shades.length - 1) - 0.5), y - 0.38 * side * shade);
  pen.stroke();
}

/** @param {Pen} pen @param {Tile} tile @param {Moment} moment */
function crossOut(pen, { x, y, side }, { theme }) {
  Object.assign(pen, { strokeStyle: theme.colour("bad"), lineWidth: 1.8 * theme.scale });
  pen.beginPath();
  for (const way of [-0.24, 0.24]) {
    pen.moveTo(x - 0.24 * side, y - way * side);
    pen.lineTo(x + 0.24 * side, y + way * side);
  }
  pen.stroke();
}

/** Centred on a place, cut to the room and kept within the canvas.
 * @param {Pen} pen @param {string} words @param {Place} at @param {number} room @param {number} width @param {Moment} moment */
function paintLabel(pen, words, { x, y }, room, width, { theme }) {
  let shown = words;
  for (let kept = Math.min(words.length, 40); kept > 1 && pen.measureText(shown).width > room; kept--)
    shown = `${words.slice(0, kept - 1)}…`;
  const half = pen.measureText(shown).width / 2;
  const middle = clamp(x, half + 1, width - half - 1);
  Object.assign(pen, { strokeStyle: theme.colour("paper"), lineWidth: 4, fillStyle: theme.colour("ink") });
  pen.strokeText(shown, middle, y);
  pen.fillText(shown, middle, y);
}

/** @param {HTMLCanvasElement} canvas @param {Layers["diagram"]} meta @param {Moment} moment @param {Size} size */
export function paintDiagram(canvas, meta, moment, size) {
  const isFresh = performance.now() - (paintedAt.get(canvas) ?? -PAINT_GAP) < PAINT_GAP;
  if (moment.coarse && canvas.isConnected && isFresh) return;
  paintedAt.set(canvas, performance.now());
  const [{ theme, show, time, projection }, { predictor, side }] = [moment, meta];
  const [pen, weights] = [freshPen(canvas, size), weightsAt(show.runners[show.focus], time)];
  const layers = forward(predictor, weights);
  const frame = { left: 2, top: projection.frame.top + 2, right: size.width - 2, bottom: size.height - 2 };
  const columns = layOutTiles(
    layers.map(({ length }) => length),
    frame,
    theme.scale,
  );
  const tiles = columns.flat();
  const shades = tiles.map((tile) => (side ? shadesOf : heightsOf)(predictor, layers, tile));
  const pictures = side ? paintAtlas(shades, side, moment) : null;
  const onRows = meta.fitted && forward(meta.fitted, weights);
  /** @param {Unit} unit */
  const isDead = ({ layer, index }) =>
    layer > 0 && layer < layers.length - 1 && onRows?.[layer][index].every((/** @type {number} */ a) => !a);
  /** @param {Tile} tile @param {number} at @param {string} edge */
  const paint = (tile, at, edge) => {
    const box = /** @type {const} */ ([tile.x - tile.side / 2, tile.y - tile.side / 2, tile.side, tile.side]);
    pen.fillStyle = theme.colour("paper");
    pen.fillRect(...box);
    if (isDead(tile)) crossOut(pen, tile, moment);
    else if (pictures) pen.drawImage(pictures, 0, at * (side + 2) + 1, side, side, ...box);
    else paintCurve(pen, tile, shades[at], moment);
    Object.assign(pen, { strokeStyle: theme.colour(edge), lineWidth: edge === "line" ? 1 : 1.6 });
    pen.beginPath();
    pen.roundRect(...box, 2);
    pen.stroke();
  };
  tilesOn.set(canvas, tiles);
  Object.assign(pen, { font: theme.font(12), textAlign: "center", textBaseline: "top" });
  paintWeights(pen, columns, weights, moment);
  const pointed = tiles.findIndex((tile) => isSame(tile, moment.unit));
  for (const [at, tile] of tiles.entries()) paint(tile, at, at === pointed ? "ink" : "line");
  const room = size.width / (columns.length - 0.6) - 18 * theme.scale;
  for (const tile of [...(columns[0].length <= 6 ? columns[0] : []), tiles[tiles.length - 1]])
    paintLabel(
      pen,
      nameOf(meta, tile),
      { x: tile.x, y: tile.y + tile.side / 2 + 3 },
      room,
      size.width,
      moment,
    );
  if (pointed < 0) return;
  // Beside the output, where there is most room, and away from the unit.
  const [tile, { x: edge, side: width }] = [tiles[pointed], columns[columns.length - 2][0]];
  const half = Math.min(0.17 * size.height, (frame.right - edge - width / 2) / 2 - 3);
  const x = tile.layer === layers.length - 1 ? frame.left + half : frame.right - half;
  const y = tile.y > size.height / 2 ? frame.top + half : frame.bottom - half - 18 * theme.scale;
  paint({ ...tile, x, y, side: 2 * half }, pointed, "ink");
  pen.font = theme.font(12, 600);
  const words = nameOf(meta, tile) + (isDead(tile) ? ": dead" : "");
  paintLabel(pen, words, { x, y: y + half + 4 }, size.width, size.width, moment);
}

/** Under the curve: the last hidden layer's units, or the one that is pointed at.
 * @param {Moment} moment @param {Layers["units"]} meta */
export function units(moment, { x, predictor, pointing }) {
  const { show, time, projection, unit: pointed } = moment;
  const layers = forward(predictor, weightsAt(show.runners[show.focus], time));
  const layer = layers.length - 2;
  const chosen = pointed && layers[pointed.layer]?.[pointed.index] ? [pointed] : [];
  const shown = pointing ? chosen : layers[layer].map((_, index) => ({ layer, index }));
  const { top, bottom } = projection.frame;
  const half = (STRIP * (bottom - top)) / 2;
  const across = Array.from(x, (place) => projection.project(place, 1).x);
  /** @param {Unit} unit */
  const curve = (unit) => {
    const heights = heightsOf(predictor, layers, unit);
    return [...across.map((x, at) => ({ x, y: bottom - 5 - half * (1 + heights[at]) })), BREAK];
  };
  return fromPixels(moment, shown.flatMap(curve));
}

/** Points at a unit with the mouse, a finger or the keyboard. Python is not told. */
export class UnitTool extends BaseTool {
  keys = "N and P choose the next or previous unit, and show it large.";
  tapsOnly = true;
  takesDrags = true;

  get #tiles() {
    return tilesOn.get(this.chart.plot.overlay) ?? [];
  }

  /** @param {Place} at @param {number} reach */
  find(at, reach) {
    const gaps = this.#tiles.map((tile) => distance(tile, at) - tile.side / 2);
    return Math.min(...gaps) < reach ? gaps.indexOf(Math.min(...gaps)) : -1;
  }

  /** @param {number} held */
  put(held) {
    this.hover(held);
    return held;
  }

  /** @param {number} held */
  hover(held) {
    const [{ stage }, tile] = [this.chart, this.#tiles[held]];
    if (!isSame(tile, stage.pointed.unit)) stage.redraw();
    stage.pointed.unit = tile;
  }

  /** @param {string} key */
  press(key) {
    if (key !== "n" && key !== "p") return false;
    const [tiles, { stage, spec }] = [this.#tiles, this.chart];
    const now = tiles.findIndex((tile) => isSame(tile, stage.pointed.unit));
    const next = this.put((key === "n" ? now + 1 : Math.max(now, 0) + tiles.length - 1) % tiles.length);
    stage.announce(nameOf(spec.traces.find(({ meta }) => meta.predictor)?.meta, tiles[next]));
    return true;
  }
}
