// What is drawn over a chart in every frame, by the type of layer that ui/show/figures describes.

import {
  colourOf,
  edgeMark,
  isInside,
  label,
  NAMED_DASHES,
  namedMark,
  placesOf,
  polyline,
  segment,
  useLine,
  useRunnerLine,
} from "./marks.js";
import { coefficientsOf, curveOf, predict, predicted, weightsAt } from "./predict.js";

/** @param {Canvas} canvas @param {Layers["curve"]} layer */
function curve(canvas, layer) {
  const { pen, projection, theme, show } = canvas;
  const places = curveOf(canvas, layer);
  useRunnerLine(canvas, layer.runner, layer.runner === show.focus ? 2.8 : 2);
  polyline(canvas, places);
  pen.stroke();
  const { frame } = projection;
  const across = places.filter(({ x }) => x > frame.left && x < frame.right);
  const middle = across[(across.length >> 1) + 6 * layer.runner] ?? across[0];
  if (middle && !across.some((place) => isInside(frame, place)))
    edgeMark(canvas, middle, theme.runner(layer.runner));
}

/** @param {Canvas} canvas @param {Layers["parts"]} layer */
function parts(canvas, layer) {
  const { equation, runners } = canvas.show;
  if (!equation) return;
  coefficientsOf(equation, weightsAt(runners[layer.runner], canvas.time)).forEach((weight, at) => {
    useLine(canvas, canvas.theme.colour("part"), 1.2);
    polyline(canvas, placesOf(canvas, layer.x, predict({ columns: [layer.terms[at]] }, [weight])));
    canvas.pen.stroke();
  });
}

/** @param {Canvas} canvas @param {Layers["residuals"]} layer */
function residuals(canvas, layer) {
  const { pen, projection } = canvas;
  const fitted = predicted(canvas, layer);
  const onCurve = layer.z ? placesOf(canvas, layer.x, layer.y, fitted) : placesOf(canvas, layer.x, fitted);
  const middle = (projection.frame.left + projection.frame.right) / 2;
  useLine(canvas, colourOf(canvas, layer), 1.2);
  pen.fillStyle = colourOf(canvas, layer);
  pen.globalAlpha = Math.min(0.2, 2 / onCurve.length + 0.004);
  placesOf(canvas, layer.x, layer.y, layer.z ?? undefined).forEach((point, at) => {
    segment(pen, projection.frame, point, onCurve[at], false);
    const side = Math.min(Math.max(onCurve[at].y - point.y, -4000), 4000);
    if (layer.squares) pen.fillRect(point.x, point.y, Math.abs(side) * (point.x < middle ? 1 : -1), side);
  });
  pen.globalAlpha = 0.8;
  pen.stroke();
}

/** @param {Canvas} canvas @param {Layers["mesh"]} layer */
function mesh(canvas, layer) {
  const places = placesOf(canvas, layer.x, layer.y, predicted(canvas, layer));
  const { side } = layer;
  const focused = (layer.runner ?? canvas.show.focus) === canvas.show.focus;
  for (let line = 0; line < side; line += focused ? 1 : side - 1) {
    useLine(canvas, colourOf(canvas, layer), line % (side - 1) ? 0.8 : 1.8);
    polyline(canvas, places.slice(line * side, (line + 1) * side));
    polyline(
      canvas,
      places.filter((_, at) => at % side === line),
    );
    canvas.pen.stroke();
  }
}

/** @param {Canvas} canvas @param {Layers["shape"]} layer */
function shape(canvas, { x, y, fill, stroke }) {
  const { pen, theme } = canvas;
  const places = placesOf(canvas, x, y);
  if (fill) {
    pen.beginPath();
    for (const place of places) pen.lineTo(place.x, place.y);
    pen.fillStyle = theme.colour(fill);
    pen.fill();
  }
  if (!stroke) return;
  useLine(canvas, theme.colour(stroke), 0.8);
  polyline(canvas, places);
  pen.stroke();
}

/** A curve that stands still. NaN breaks it. @param {Canvas} canvas @param {Layers["line"]} layer */
function line(canvas, { x, y, colour, dash = "solid", width = 2, alpha = 1, within }) {
  const frame = { ...canvas.projection.frame };
  if (within) {
    const [from, to] = placesOf(canvas, within, [1, 1]);
    [frame.left, frame.right] = [Math.max(frame.left, from.x), Math.min(frame.right, to.x)];
    if (frame.left > frame.right) return;
  }
  useLine(canvas, canvas.theme.colour(colour), width, NAMED_DASHES[dash]);
  canvas.pen.globalAlpha = alpha;
  polyline({ ...canvas, projection: { ...canvas.projection, frame } }, placesOf(canvas, x, y));
  canvas.pen.stroke();
}

/** The area between two curves. NaN breaks it. @param {Canvas} canvas @param {Layers["band"]} layer */
function band(canvas, { x, low, high, colour, alpha = 1 }) {
  const { pen, theme } = canvas;
  const [under, over] = [placesOf(canvas, x, low), placesOf(canvas, x, high)];
  pen.beginPath();
  for (let from = 0, to = 0; to <= x.length; to++) {
    if (to < x.length && !Number.isNaN(under[to].y + over[to].y)) continue;
    const outline = [...over.slice(from, to), ...under.slice(from, to).reverse()];
    for (const [at, place] of outline.entries())
      pen[at ? "lineTo" : "moveTo"](place.x, Math.min(Math.max(place.y, -1e5), 1e5));
    from = to + 1;
  }
  pen.globalAlpha = alpha;
  pen.fillStyle = theme.colour(colour);
  pen.fill();
}

/** @param {Canvas} canvas @param {Layers["mark"]} layer */
function mark(canvas, { at: [x, y, z], shape: kind, label: text }) {
  const at = canvas.projection.project(x, y, z);
  const ink = canvas.theme.colour("ink");
  if (isInside(canvas.projection.frame, at)) namedMark(canvas, at, kind);
  else if (kind !== "local") edgeMark(canvas, at, ink);
  if (text) label(canvas, at, text, ink, -13);
}

/** @param {Canvas} canvas @param {Layers["guide"]} layer */
function guide(canvas, { direction, at, label: text, strong }) {
  const { pen, projection, theme, show } = canvas;
  const { left, top, right, bottom } = projection.frame;
  const { x, y } = projection.project(at, at);
  const [from, to] =
    direction === "x"
      ? [
          { x, y: bottom },
          { x, y: top },
        ]
      : [
          { x: left, y },
          { x: right, y },
        ];
  useLine(
    canvas,
    strong ? theme.runner(show.focus) : theme.colour("muted"),
    strong ? 2 : 1.4,
    strong ? [] : [2, 3],
  );
  segment(pen, projection.frame, from, to, false);
  pen.stroke();
  if (text)
    label(canvas, from, text, theme.colour("ink"), direction === "x" ? -10 - 15 * canvas.labels.length : -10);
}

/** @param {Canvas} canvas @param {Layers["arrow"]} layer */
function arrow(canvas, { step, at: from, to, toward, label: text }) {
  const { pen, projection, theme, time } = canvas;
  if (time !== step) return;
  const { frame } = projection;
  const tail = projection.project(from[0], from[1], from[2]);
  let tip = to && projection.project(to[0], to[1], to[2]);
  if (toward) {
    // A gradient is not a distance, so its arrow gets a fixed length and shows only the direction.
    const far = (1e-4 * (Math.hypot(from[0], from[1]) || 1)) / Math.hypot(...toward);
    const ahead = projection.project(from[0] + far * toward[0], from[1] + far * (toward[1] ?? 0), from[2]);
    const [dx, dy] = [ahead.x - tail.x, ahead.y - tail.y];
    const stretch = (0.2 * (frame.bottom - frame.top)) / Math.hypot(dx, dy);
    tip = { x: tail.x + stretch * dx, y: tail.y + stretch * dy };
  }
  if (!tip || !Number.isFinite(tip.x + tip.y)) return;
  const angle = Math.atan2(tip.y - tail.y, tip.x - tail.x);
  useLine(canvas, toward ? theme.colour("ink") : theme.runner(canvas.show.focus), toward ? 2 : 3.5);
  segment(pen, frame, tail, tip, false);
  for (const turn of [-0.45, 0.45]) {
    const barb = {
      x: tip.x - 10 * theme.scale * Math.cos(angle + turn),
      y: tip.y - 10 * theme.scale * Math.sin(angle + turn),
    };
    segment(pen, frame, tip, barb, false);
  }
  pen.stroke();
  label(canvas, tip, text, theme.colour("ink"), toward ? -9 : 9);
}

export const LAYERS = { curve, parts, residuals, mesh, mark, guide, arrow };

/** Layers that the clock does not move, whose picture is kept between frames. */
export const STILL_LAYERS = { shape, line, band };
