// Layers that explain a descent: which way is downhill, and the slope under the runner.

import { segment, useLine } from "./marks.js";

/** A short arrow at each place of a grid, the way that plain descent would step from there.
 * @param {Canvas} canvas @param {Layers["field"]} layer */
function field(canvas, { places: [x, y], toward: [toX, toY], strength }) {
  const { pen, projection, theme } = canvas;
  const { left, top, right, bottom } = projection.frame;
  const longest = (0.75 * Math.min(right - left, bottom - top)) / Math.sqrt(x.length);
  useLine(canvas, theme.colour("muted"), 1.1);
  for (let at = 0; at < x.length; at++) {
    const [middle, ahead] = [projection.project(x[at], y[at]), projection.project(toX[at], toY[at])];
    const angle = Math.atan2(ahead.y - middle.y, ahead.x - middle.x);
    /** @param {Place} from @param {number} far @param {number} turn */
    const along = (from, far, turn = 0) => ({
      x: from.x + far * Math.cos(angle + turn),
      y: from.y + far * Math.sin(angle + turn),
    });
    const half = (longest * (0.35 + 0.65 * strength[at])) / 2;
    const tip = along(middle, half);
    segment(pen, projection.frame, along(middle, -half), tip, false);
    for (const turn of [-0.5, 0.5])
      segment(pen, projection.frame, tip, along(tip, -4 * theme.scale, turn), false);
  }
  pen.stroke();
}

/** The line that touches a curve where the runner last landed. Its slope decides the next step.
 * @param {Canvas} canvas @param {Layers["tangent"]} layer */
function tangent(canvas, { x, y, slopes, reach }) {
  const { pen, projection, theme, time } = canvas;
  const step = Math.min(Math.floor(time), x.length - 1);
  const at = projection.project(x[step], y[step]);
  const ahead = projection.project(x[step] + reach, y[step] + reach * slopes[step]);
  const stretch = (60 * theme.scale) / Math.hypot(ahead.x - at.x, ahead.y - at.y);
  const [dx, dy] = [stretch * (ahead.x - at.x), stretch * (ahead.y - at.y)];
  useLine(canvas, theme.colour("ink"), 1.5);
  segment(pen, projection.frame, { x: at.x - dx, y: at.y - dy }, { x: at.x + dx, y: at.y + dy }, false);
  pen.stroke();
}

export const LAYERS = { tangent };
export const STILL_LAYERS = { field };
