// Paths that grow with the clock. What is behind a runner is drawn once onto a canvas that is kept, so a
// frame costs the same at step 20,000 as at step 2.

import { number } from "../common/format.js";
import { valueAt } from "../stage/clock.js";
import {
  edgeMark,
  isInside,
  label,
  namedMark,
  runnerMark,
  segment,
  useLine,
  useRunnerLine,
} from "./marks.js";

const MOST_AT_ONCE = 48;
/** After this many heights of its chart a path starts to fade, so that a wild run does not bury the others. */
const FULL_INK = 3;

/** @param {Canvas} canvas @param {Layers["trail"]} layer @param {number} time */
function placeAt({ projection }, { coordinates: [x, y, z] }, time) {
  return projection.project(
    x ? valueAt(x, time) : time,
    y ? valueAt(y, time) : time,
    z ? valueAt(z, time) : undefined,
  );
}

/** Its runner's, whatever its dashes, unless it is drawn in ink. @param {Canvas} canvas @param {Layers["trail"]} layer */
function colourOf({ theme }, layer) {
  return layer.thin || layer.ink ? theme.colour("ink") : theme.runner(layer.runner);
}

/** @param {Canvas} canvas @param {Layers["trail"]} layer */
function useStyle(canvas, layer) {
  if (layer.thin) useLine(canvas, canvas.theme.colour("ink"), 1.5, [4, 3]);
  else useRunnerLine(canvas, layer.style ?? layer.runner, layer.runner === canvas.show.focus ? 2.3 : 1.9);
  canvas.pen.strokeStyle = colourOf(canvas, layer);
}

export class Trail {
  /** The last step that is on the kept canvas. */
  drawn = 0;
  #length = 0;
  /** @type {Place | null} */
  #end = null;
  /** Segments already drawn, by the pixels that they join. A long zigzag repeats the same few. */
  #seen = new Set();

  /** @param {Layers["trail"]} layer */
  constructor(layer) {
    this.layer = layer;
    this.last = (layer.coordinates[1]?.length ?? 1) - 1;
  }

  /** Draws on, up to the clock's step. @param {Canvas} canvas */
  extend(canvas) {
    const [{ pen, projection, theme }, { layer }] = [canvas, this];
    const until = Math.min(Math.floor(canvas.time), this.last);
    if (until <= this.drawn) return;
    let from = this.#end ?? placeAt(canvas, layer, 0);
    const places = layer.dots ? this.#pathTo(canvas, until, from) : this.#graphTo(canvas, until);
    const dots = new Path2D();
    const share = canvas.show.runners.length === 1 ? 6 : layer.wild ? 0.3 : 1;
    const ink = share * FULL_INK * (projection.frame.bottom - projection.frame.top);
    let [joined, faded] = [false, 0];
    places.forEach((to, at) => {
      // One long, self-crossing stroke is far slower to fill than many short ones.
      const fade = layer.dots ? Math.min(Math.floor(this.#length / ink), 3) : 0;
      if (at % MOST_AT_ONCE === 0 || fade !== faded) {
        if (at) pen.stroke();
        faded = fade;
        useStyle(canvas, layer);
        pen.lineWidth *= [1, 0.7, 0.5, 0.4][fade];
        pen.globalAlpha = [1, 0.6, 0.35, 0.18][fade];
        pen.globalCompositeOperation = fade ? "destination-over" : "source-over";
        pen.lineDashOffset = this.#length;
        joined = false;
      }
      const length = Math.hypot(to.x - from.x, to.y - from.y);
      const repeat = layer.dots && length > 4 && this.#repeats(from, to);
      joined = !repeat && segment(pen, projection.frame, from, to, joined);
      if (joined && layer.dots && length > 5 * theme.scale && !fade) {
        dots.moveTo(to.x, to.y);
        dots.arc(to.x, to.y, 2.4 * theme.scale, 0, 7);
      }
      this.#length += Math.min(length, 1000) || 0;
      from = to;
    });
    if (places.length) pen.stroke();
    pen.globalAlpha = 1;
    pen.globalCompositeOperation = "source-over";
    pen.fillStyle = colourOf(canvas, layer);
    pen.fill(dots);
    [this.drawn, this.#end] = [until, from];
  }

  /** @param {Place} from @param {Place} to */
  #repeats(from, to) {
    const cell = (/** @type {Place} */ { x, y }) => ((x >> 1) & 2047) * 2048 + ((y >> 1) & 2047);
    const { size } = this.#seen;
    return this.#seen.add(cell(from) * 4_194_304 + cell(to)).size === size;
  }

  /** The steps that move by a pixel or more. @param {Canvas} canvas @param {number} until @param {Place} from */
  #pathTo(canvas, until, from) {
    const places = [];
    for (let step = this.drawn + 1, last = from; step <= until; step++) {
      const place = placeAt(canvas, this.layer, step);
      if (Math.abs(place.x - last.x) + Math.abs(place.y - last.y) < 1) continue;
      places.push(place);
      last = place;
    }
    return places;
  }

  /** For a graph by step: the highest and lowest in each column of pixels. @param {Canvas} canvas @param {number} until */
  #graphTo(canvas, until) {
    const places = [];
    for (let step = this.drawn + 1; step <= until; ) {
      const first = placeAt(canvas, this.layer, step++);
      let [high, low] = [first, first];
      for (; step <= until; step++) {
        const place = placeAt(canvas, this.layer, step);
        if (place.x - first.x >= 1) break;
        if (place.y < high.y) high = place;
        if (place.y > low.y) low = place;
      }
      places.push(...(high === low ? [high] : high.x < low.x ? [high, low] : [low, high]));
    }
    return places;
  }

  /** The runner itself, and the stretch from its last whole step. @param {Canvas} canvas */
  drawHead(canvas) {
    const [{ pen, projection, theme }, { layer }] = [canvas, this];
    const time = Math.min(canvas.time, this.last);
    const at = placeAt(canvas, layer, time);
    useStyle(canvas, layer);
    segment(pen, projection.frame, this.#end ?? placeAt(canvas, layer, 0), at, false);
    pen.stroke();
    if (!isInside(projection.frame, at)) return edgeMark(canvas, at, colourOf(canvas, layer));
    if (layer.ink) namedMark(canvas, at, "hollow");
    else if (!layer.thin) runnerMark(canvas, at, layer.runner);
    if (layer.label) label(canvas, at, layer.label, theme.colour("ink"));
    if (layer.gap && !(layer.arrived && time === this.last))
      this.#drawGap(canvas, at, valueAt(layer.gap, time));
  }

  /** How far down the chart its name belongs, or 0 if it has none. @param {Canvas} canvas */
  labelY(canvas) {
    return this.layer.label ? placeAt(canvas, this.layer, Math.min(canvas.time, this.last)).y : 0;
  }

  /** On a cut through many weights, a runner over the minimum may still be far from it.
   * @param {Canvas} canvas @param {Place} at @param {number} gap */
  #drawGap(canvas, at, gap) {
    const { pen, projection, theme } = canvas;
    const [x, y, z] = this.layer.coordinates.map((series) =>
      series ? valueAt(series, canvas.time) : canvas.time,
    );
    const aside = projection.project(x + gap, y, z);
    const radius = Math.hypot(aside.x - at.x, aside.y - at.y);

    useLine(canvas, theme.runner(this.layer.runner), 1.3, [3, 3]);
    pen.arc(at.x, at.y, Math.min(11 * theme.scale + radius, 2000), 0, 7);
    pen.stroke();
    const { away } = this.layer;
    if (away)
      label(canvas, at, `${number(valueAt(away, canvas.time), 2)} from the minimum`, theme.colour("ink"), 21);
  }
}
