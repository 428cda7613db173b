// The small samples that stand for a runner, a group or a line in tables and captions.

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

/** Begins a path around a symbol.
 * @param {Pen} pen @param {Place} at @param {string} symbol @param {number} size */
export function outline(pen, at, symbol, size, degrees = 0) {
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
  outline(pen, { x: width / 2, y: height / 2 }, symbol, (group === null ? 10 : 8) * theme.scale);
  pen.fill();
}

/** @param {Theme} theme @param {string} kind @param {number} runner */
export function swatch(theme, kind, runner) {
  const element = document.createElement("canvas");
  const { width, height } = swatchSize(theme, kind);
  [element.width, element.height] = [2 * width, 2 * height];
  element.style.cssText = `width: ${width}px; height: ${height}px`;
  const pen = /** @type {Pen} */ (element.getContext("2d"));
  pen.scale(2, 2);
  drawSwatch(pen, theme, kind, runner);
  return element;
}
