// What moves over a 3D chart. plotly builds a 3D trace anew at each change, which takes many frames (see
// benchmarks/page.py), so these traces are painted on a canvas above it.

import { placesOf } from "./pixels.js";
import { outline } from "./swatch.js";

/** A dashed line a million pixels long would stall. */
const FAR = 1e4;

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
function flatLook({ color, symbol, size }) {
  const [shape, open] = symbol.split("-");
  const line = open ? { color, width: 2 } : { color: "$paper", width: 1 };
  return { color: open ? "$paper/0" : color, symbol: shape, size: 2.2 * size, line };
}

/** Clears the canvas, to be painted in CSS pixels. @param {HTMLCanvasElement} canvas @param {Size} size */
export function freshPen(canvas, { width, height }) {
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  const sharpness = canvas.isConnected ? devicePixelRatio : 2; // Off the page, it is for an export.
  const [wide, high] = [width, height].map((length) => Math.round(length * sharpness));
  if (canvas.width !== wide || canvas.height !== high) [canvas.width, canvas.height] = [wide, high];
  pen.setTransform(wide / width, 0, 0, high / height, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineJoin = "round";
  return pen;
}

/** @param {HTMLCanvasElement} canvas @param {Spec[]} traces Those with no z are in pixels. @param {Moment} moment @param {Size} size */
export function paintOverlay(canvas, traces, { projection, theme, show }, size) {
  const pen = freshPen(canvas, size);
  Object.assign(pen, { font: theme.font(12, 600), textBaseline: "middle" });
  for (const trace of traces) {
    const look = trace.meta.shape ? flatLook(trace.marker) : trace.marker;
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
      outline(pen, place, marker.symbol, marker.size, marker.angle?.[at]);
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
