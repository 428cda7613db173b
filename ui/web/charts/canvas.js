// What is painted on a canvas and not by plotly: the swatches that stand for a runner, a group or a line, and what
// moves over a 3D chart. plotly builds a 3D trace anew at each change, which takes many frames (see benchmarks/page.py).

import { placesOf } from "./pixels.js";

/** A dashed line a million pixels long would stall. */
const FAR = 1e4;
/** As in ui/show/figures/traces.py. @type {Record<string, number[]>} */
const DASHES = { solid: [], dash: [8, 6], dot: [2, 3], dashdot: [9, 3, 2, 3], longdash: [13, 4] };
const RUNNER_DASHES = [[], [10, 3], [3, 3], [9, 3, 2, 3], [13, 4], [13, 3, 2, 3, 2, 3]];
/** plotly's symbols, in the runners' order: how many corners each has, and the turn of the first.
 * @type {Record<string, number[]>} */
const SYMBOLS = {
  circle: [24, 0],
  square: [4, 0.125],
  "triangle-up": [3, -0.25],
  diamond: [4, 0],
  "triangle-down": [3, 0.25],
  pentagon: [5, -0.25],
};

/** Clears the canvas, to be painted in CSS pixels. @param {HTMLCanvasElement} canvas @param {Size} size */
export function freshPen(canvas, { width, height }) {
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  const pixelRatio = canvas.isConnected ? devicePixelRatio : 2; // Off the page, it is a swatch or for an export.
  const [wide, high] = [width, height].map((length) => Math.round(length * pixelRatio));
  if (canvas.width !== wide || canvas.height !== high) [canvas.width, canvas.height] = [wide, high];
  pen.setTransform(wide / width, 0, 0, high / height, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineJoin = "round";
  return pen;
}

/** Begins a path around a symbol.
 * @param {Pen} pen @param {Place} at @param {string} symbol @param {number} size */
function symbolPath(pen, at, symbol, size, degrees = 0) {
  const [corners, turn] = SYMBOLS[symbol];
  const radius = size * (corners > 5 ? 0.5 : 0.63);
  pen.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (turn + degrees / 360 + corner / corners);
    pen.lineTo(at.x + radius * Math.cos(angle), at.y + radius * Math.sin(angle));
  }
  pen.closePath();
}

/** @param {Theme} theme @param {string} kind @returns {Size} */
export function swatchSize({ scale }, kind) {
  return { width: (kind === "runner+" ? 38 : 20) * scale, height: 18 * scale };
}

/** "runner+" is a runner's line and symbol, "line accent dash" any line, and "group2" a group's point.
 * @param {Pen} pen @param {Theme} theme @param {string} kind @param {number} runner */
export function drawSwatch(pen, theme, kind, runner) {
  const { width, height } = swatchSize(theme, kind);
  const [word, colour, dash] = kind.split(" ");
  const group = kind.startsWith("group") ? Number(kind.slice(5)) : null;
  const paint = group === null ? (colour ? theme.colour(colour) : theme.runner(runner)) : theme.group(group);
  Object.assign(pen, { fillStyle: paint, strokeStyle: paint, lineWidth: 2.5 * theme.scale });
  if (group === null) {
    pen.setLineDash(dash ? DASHES[dash].map((length) => 0.7 * length) : RUNNER_DASHES[runner % 6]);
    pen.stroke(new Path2D(`M0,${height / 2}h${width}`));
  }
  if (word === "line") return;
  const symbol = Object.keys(SYMBOLS)[(group ?? runner) % 6];
  symbolPath(pen, { x: width / 2, y: height / 2 }, symbol, (group === null ? 10 : 8) * theme.scale);
  pen.fill();
}

/** @param {Theme} theme @param {string} kind @param {number} runner */
export function swatch(theme, kind, runner) {
  const element = document.createElement("canvas");
  const size = swatchSize(theme, kind);
  element.style.cssText = `width: ${size.width}px; height: ${size.height}px`;
  drawSwatch(freshPen(element, size), theme, kind, runner);
  return element;
}

/** @param {Pen} pen @param {Place[]} places @param {Spec} line */
function strokeLine(pen, places, { color, width, dash }) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.setLineDash(dash.match(/\d+/g)?.map(Number) ?? []);
  pen.beginPath();
  let from = null;
  for (const to of places) {
    const far = Math.hypot(to.x, to.y);
    if (from && far > FAR)
      pen.lineTo(from.x + ((to.x - from.x) * FAR) / far, from.y + ((to.y - from.y) * FAR) / far);
    else if (far <= FAR) pen[from ? "lineTo" : "moveTo"](to.x, to.y);
    from = far <= FAR ? to : null;
    if (from) continue;
    pen.stroke();
    pen.beginPath();
  }
  pen.stroke();
  pen.setLineDash([]);
}

/** A 3D trace's marker as plotly would draw it: larger than its size says. @param {Spec} marker */
function flatMarker({ color, symbol, size }) {
  const [shape, open] = symbol.split("-");
  const line = open ? { color, width: 2 } : { color: "$paper", width: 1 };
  return { color: open ? "$paper/0" : color, symbol: shape, size: 2.2 * size, line };
}

/** @param {HTMLCanvasElement} canvas @param {Spec[]} traces Those with no z are in pixels. @param {Moment} moment @param {Size} size */
export function paintOverlay(canvas, traces, { projection, theme, show }, size) {
  const pen = freshPen(canvas, size);
  Object.assign(pen, { font: theme.font(12, 600), textBaseline: "middle" });
  for (const trace of traces) {
    const look = trace.meta.shape ? flatMarker(trace.marker) : trace.marker;
    const { line, marker } = theme.paint({ line: trace.line, marker: look }, show.focus);
    const places = trace.z
      ? placesOf(projection, trace)
      : Array.from(trace.x, (x, at) => ({ x, y: trace.y[at] }));
    if (trace.mode.includes("lines")) strokeLine(pen, places, line);
    for (const [at, place] of trace.mode.includes("markers") ? places.entries() : []) {
      Object.assign(pen, {
        fillStyle: marker.color,
        strokeStyle: marker.line.color,
        lineWidth: marker.line.width,
      });
      symbolPath(pen, place, marker.symbol, marker.size, marker.angle?.[at]);
      pen.fill();
      if (marker.line.width) pen.stroke();
    }
    if (!trace.text?.[0] || !places.length) continue;
    const [level, side] = String(trace.textposition).split(" ");
    const rise = level === "top" ? -11 : level === "bottom" ? 11 : 0;
    Object.assign(pen, { fillStyle: theme.colour("ink"), textAlign: side === "left" ? "right" : "left" });
    pen.fillText(trace.text[0], places[0].x + (side === "left" ? -7 : 7), places[0].y + rise * theme.scale);
  }
}
