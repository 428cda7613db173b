// The pen strokes that layers and legends share. Runners differ in shape and dash as well as colour.

/** @type {Record<string, number[]>} */
export const NAMED_DASHES = {
  solid: [],
  dash: [8, 6],
  dot: [2, 3],
  dashdot: [9, 3.5, 2, 3.5],
  longdash: [13, 4],
};
const DASHES = [[], [10, 3], [3, 3], [9, 3.5, 2, 3.5], [13, 4], [13, 3.5, 2, 3.5, 2, 3.5]];
/** Corners, and the turn of the first, for each runner's shape. */
const SHAPES = [
  [24, 0],
  [4, 0.125],
  [3, -0.25],
  [4, 0],
  [3, 0.25],
  [5, -0.25],
];

/** @typedef {Pick<Canvas, "pen" | "theme">} Brush */

/** @param {Brush} brush @param {number} style @param {number} width */
export function useRunnerLine({ pen, theme }, style, width) {
  useLine({ pen, theme }, theme.runner(style), width, DASHES[style % 6]);
}

/** A layer's own colour, or its runner's. @param {Brush} brush @param {Spec} layer */
export function colourOf({ theme }, { colour, runner }) {
  return colour ? theme.colour(colour) : theme.runner(runner);
}

/** @param {Brush} brush @param {string} colour @param {number} width @param {number[]} dash */
export function useLine({ pen, theme }, colour, width, dash = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = width * theme.scale ** 1.3;
  pen.lineJoin = "round";
  pen.setLineDash(dash.map((length) => length * theme.scale));
  pen.beginPath();
}

/** @param {CanvasRenderingContext2D} pen @param {Place} at @param {number[]} radii Taken in turn. @param {number} corners @param {number} turn */
function polygon(pen, at, radii, corners, turn) {
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (turn + corner / corners);
    const radius = radii[corner % radii.length];
    pen.lineTo(at.x + radius * Math.cos(angle), at.y + radius * Math.sin(angle));
  }
  pen.closePath();
}

/** @param {Brush} brush @param {Place} at @param {number[]} radii @param {number[]} shape @param {string} fill @param {string} edge */
function badge(brush, at, radii, [corners, turn], fill, edge, width = 1.3) {
  useLine(brush, edge, width);
  polygon(
    brush.pen,
    at,
    radii.map((radius) => radius * brush.theme.scale),
    corners,
    turn,
  );
  brush.pen.fillStyle = fill;
  brush.pen.fill();
  brush.pen.stroke();
}

/** @param {Brush} brush @param {Place} at @param {number} style */
export function runnerMark(brush, at, style) {
  const shape = SHAPES[style % 6];
  badge(brush, at, [shape[0] > 5 ? 5.5 : 7], shape, brush.theme.runner(style), brush.theme.colour("paper"));
}

/** Outlines a data point. Groups differ in shape as well as colour.
 * @param {CanvasRenderingContext2D} pen @param {Place} at @param {number} radius */
export function pointOutline(pen, at, radius, group = 0) {
  const [corners, turn] = SHAPES[group % 6];
  if (corners > 5) pen.arc(at.x, at.y, radius, 0, 7);
  else polygon(pen, at, [radius * (corners === 3 ? 1.4 : 1.25)], corners, turn);
}

/** @param {CanvasRenderingContext2D} pen @param {Place} at @param {number} reach */
export function crossOutline(pen, { x, y }, reach) {
  for (const side of [-reach, reach]) {
    pen.moveTo(x - reach, y - side);
    pen.lineTo(x + reach, y + side);
  }
}

/** @param {Brush} brush @param {Place} at @param {string} colour */
export function ring(brush, at, colour, radius = 9) {
  useLine(brush, colour, 2.5);
  brush.pen.arc(at.x, at.y, radius * brush.theme.scale, 0, 7);
  brush.pen.stroke();
}

/** @param {Canvas} canvas @param {ArrayLike<number>} x @param {ArrayLike<number>} y @param {ArrayLike<number>} [z] @returns {Place[]} */
export function placesOf({ projection }, x, y, z) {
  return Array.from(x, (across, at) => {
    const place = projection.project(across, y[at], z?.[at]);
    // From much further off, as beside a pole, rounding would swamp where a line enters the frame.
    return { x: place.x, y: Math.min(Math.max(place.y, -1e9), 1e9) };
  });
}

/** @param {Brush} brush @param {Place} at @param {string} shape */
export function namedMark(brush, at, shape) {
  const [ink, paper] = [brush.theme.colour("ink"), brush.theme.colour("paper")];
  if (shape === "minimum") badge(brush, at, [9, 3.8], [10, -0.25], ink, paper, 1);
  else if (shape === "local") badge(brush, at, [7, 3], [10, -0.25], paper, ink, 1);
  else if (shape === "start") badge(brush, at, [7.5], SHAPES[0], "transparent", ink, 2);
  else if (shape === "point") badge(brush, at, [4], SHAPES[0], ink, paper, 1);
  else if (shape === "out")
    badge(brush, at, [5.5, 0], [8, 0.125], "transparent", brush.theme.colour("muted"), 1.8);
  else if (shape === "hollow") badge(brush, at, [3.5], SHAPES[0], paper, ink);
  else badge(brush, at, [7], SHAPES[3], paper, ink, 2);
}

/** @param {Frame} frame @param {Place} at */
export function isInside(frame, { x, y }) {
  return x >= frame.left - 1 && x <= frame.right + 1 && y >= frame.top - 1 && y <= frame.bottom + 1;
}

/** An arrowhead at the edge, toward something that has left the view. @param {Canvas} canvas @param {Place} at @param {string} colour */
export function edgeMark(canvas, at, colour) {
  const { left, top, right, bottom } = canvas.projection.frame;
  const room = 9 * canvas.theme.scale;
  const x = Math.min(Math.max(at.x, left + room), right - room);
  const y = Math.min(Math.max(at.y, top + room), bottom - room);
  badge(
    canvas,
    { x, y },
    [9, 8, 2, 8],
    [4, Math.atan2(at.y - y, at.x - x) / 2 / Math.PI],
    colour,
    canvas.theme.colour("paper"),
    1,
  );
}

/** Adds the part of a segment that is near the frame; a dashed line a million pixels long would stall.
 * @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {Place} from @param {Place} to @param {boolean} joined Whether the pen is at `from`. */
export function segment(pen, frame, from, to, joined) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  if (!Number.isFinite(dx + dy)) return false;
  let [enter, leave] = [0, 1];
  if (!isInside(frame, from) || !isInside(frame, to)) {
    const sides = [
      [dx, frame.left - from.x, frame.right - from.x],
      [dy, frame.top - from.y, frame.bottom - from.y],
    ];
    for (const [change, low, high] of sides) {
      const [first, second] = [(low - 9) / change, (high + 9) / change];
      enter = Math.max(enter, Math.min(first, second));
      leave = Math.min(leave, Math.max(first, second));
    }
    if (!(enter <= leave)) return false;
  }
  if (!joined || enter > 0) pen.moveTo(from.x + enter * dx, from.y + enter * dy);
  pen.lineTo(from.x + leave * dx, from.y + leave * dy);
  return leave === 1;
}

/** @param {Canvas} canvas @param {Place[]} places */
export function polyline({ pen, projection }, places) {
  let joined = false;
  for (let at = 1; at < places.length; at++)
    joined = segment(pen, projection.frame, places[at - 1], places[at], joined);
}

/** Text beside a place, kept inside the frame and readable over lines.
 * @param {Canvas} canvas @param {Place} at @param {string} text @param {string} colour */
export function label({ pen, theme, projection: { frame }, labels }, at, text, colour, drop = -11) {
  pen.font = theme.font(12, 600);
  const [width, gap] = [pen.measureText(text).width, 7 * theme.scale];
  const x = at.x + gap + width > frame.right ? Math.max(at.x - gap - width, frame.left + 2) : at.x + gap;
  const wanted = Math.min(Math.max(at.y + drop * theme.scale, frame.top + gap), frame.bottom - gap);
  /** @param {number} y */
  const isFree = (y) =>
    y > frame.top &&
    y < frame.bottom &&
    labels.every((other) => x > other.right || x + width < other.left || Math.abs(y - other.y) >= 1.8 * gap);
  const y = [0, 2, -2, 4, -4].map((shift) => wanted + shift * gap).find(isFree);
  if (y === undefined) return;
  labels.push({ left: x, right: x + width, y });
  useLine({ pen, theme }, theme.colour("paper"), 3);
  pen.textBaseline = "middle";
  pen.fillStyle = colour;
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** @param {string} kind */
const isWide = (kind) => /^(runner|style|exact|guide|band|part|line)/.test(kind);

/** @param {Canvas["theme"]} theme @param {string} kind @returns {Size} */
export function swatchSize({ scale }, kind) {
  return { width: (kind === "runner+" ? 38 : isWide(kind) ? 20 : 18) * scale, height: 18 * scale };
}

/** A legend's sample of a mark. "line accent dash" is a line in any colour and dash, and "group2" a group's point.
 * @param {Brush} brush @param {string} kind @param {number} runner */
export function drawSwatch(brush, kind, runner) {
  const { pen, theme } = brush;
  const { width, height } = swatchSize(theme, kind);
  const [wide, middle] = [isWide(kind), { x: width / 2, y: height / 2 }];
  const [word, colour, dash] = kind.split(" ");
  if (word === "line")
    useLine(
      brush,
      theme.colour(colour),
      2.5,
      NAMED_DASHES[dash]?.map((length) => length * 0.7),
    );
  else if (kind.startsWith("group")) {
    const group = Number(kind.slice(5));
    pen.beginPath();
    pointOutline(pen, middle, 4 * theme.scale, group);
    pen.fillStyle = theme.group(group);
    pen.fill();
  } else if (kind === "band") useLine(brush, theme.colour("band-edge"), 9);
  else if (kind === "part") useLine(brush, theme.colour("part"), 1.2);
  else if (kind === "exact" || kind === "guide")
    useLine(brush, theme.colour("muted"), 1.8, kind === "exact" ? [5, 3] : [2, 3]);
  else if (wide) useRunnerLine(brush, kind.startsWith("style") ? Number(kind.slice(5)) : runner, 2.5);
  else if (kind === "dot") badge(brush, middle, [3.5], SHAPES[0], theme.runner(runner), "transparent");
  else if (kind === "cross") badge(brush, middle, [5.5, 0], [8, 0.125], "transparent", theme.colour("bad"));
  else namedMark(brush, middle, kind);
  if (wide) {
    pen.moveTo(0, middle.y);
    pen.lineTo(width, middle.y);
    pen.stroke();
  }
  if (kind === "runner+") runnerMark(brush, middle, runner);
}

/** @param {Canvas["theme"]} theme @param {string} kind @param {number} runner */
export function swatch(theme, kind, runner) {
  const element = document.createElement("canvas");
  const { width, height } = swatchSize(theme, kind);
  [element.width, element.height] = [2 * width, 2 * height];
  element.style.cssText = `width: ${width}px; height: ${height}px`;
  const pen = /** @type {CanvasRenderingContext2D} */ (element.getContext("2d"));
  pen.scale(2, 2);
  drawSwatch({ pen, theme }, kind, runner);
  return element;
}
