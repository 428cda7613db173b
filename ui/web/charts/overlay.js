// The canvas over a chart, on which everything that moves is drawn.

import { LAYERS, STILL_LAYERS } from "../stage/registry.js";
import { FEW_POINTS } from "./points.js";
import { Trail } from "./trails.js";

/** @param {HTMLCanvasElement} element @param {number} width @param {number} height @param {Frame} frame @param {number} ratio */
function clearedPen(element, width, height, frame, ratio) {
  const pen = /** @type {CanvasRenderingContext2D} */ (element.getContext("2d"));
  const [wide, high] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (element.width !== wide || element.height !== high) [element.width, element.height] = [wide, high];
  pen.restore();
  pen.clearRect(0, 0, wide, high);
  pen.save();
  pen.scale(wide / width, high / height);
  pen.beginPath();
  pen.rect(frame.left, frame.top, frame.right - frame.left, frame.bottom - frame.top);
  pen.clip();
  return pen;
}

export class Overlay {
  element = document.createElement("canvas");
  /** Holds what stands still, and the paths so far. */
  #kept = document.createElement("canvas");
  #keptFor = "";
  /** @type {Trail[]} */
  #trails = [];

  /** @param {number} [sharpness] Its pixels to one of the page's, if not the screen's. */
  constructor(sharpness) {
    this.sharpness = sharpness;
  }

  forget() {
    this.#keptFor = "";
  }

  /** @param {Spec[]} layers @param {Omit<Canvas, "pen">} scene @param {Size} size */
  draw(layers, scene, { width, height }) {
    const { projection, theme, time } = scene;
    const ratio = this.sharpness ?? devicePixelRatio;
    const key = `${projection.key} ${theme.key} ${ratio}`;
    const kept = { ...scene, pen: /** @type {CanvasRenderingContext2D} */ (this.#kept.getContext("2d")) };
    if (key !== this.#keptFor || this.#trails.some((trail) => trail.drawn > time)) {
      this.#keptFor = key;
      this.#trails = layers
        .filter(({ type }) => type === "trail")
        .map((layer) => new Trail(/** @type {Layers["trail"]} */ (layer)));
      clearedPen(this.#kept, width, height, projection.frame, ratio);
      for (const layer of layers) {
        STILL_LAYERS[layer.type]?.(kept, layer);
        kept.pen.globalAlpha = 1;
      }
    }
    for (const trail of this.#trails) trail.extend(kept);

    const canvas = { ...scene, pen: clearedPen(this.element, width, height, projection.frame, ratio) };
    // A few points sit on top of the curves, to be picked up; a cloud of them would hide the curves.
    const pointsOnTop = layers.some(({ total, x }) => total && x.length <= FEW_POINTS);
    if (!pointsOnTop) canvas.pen.drawImage(this.#kept, 0, 0, width, height);
    for (const layer of layers) {
      LAYERS[layer.type]?.(canvas, layer);
      canvas.pen.globalAlpha = 1;
    }
    if (pointsOnTop) canvas.pen.drawImage(this.#kept, 0, 0, width, height);
    // Names that crowd each other move down, so they keep their lines' order only if the highest comes first.
    const inOrder = this.#trails.toSorted((one, other) => one.labelY(canvas) - other.labelY(canvas));
    for (const trail of inOrder) trail.drawHead(canvas);
    return canvas;
  }
}
