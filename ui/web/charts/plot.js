// What plotly draws: 3D charts, contours and heat maps. Its script is large, and is fetched only for these.

import { h } from "../common/dom.js";
import { fingerprint } from "../common/wire.js";
import { cameraOf, solidProjection } from "./projection.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, typesetMath: false, scrollZoom: false };
const FIRST_CAMERA = { eye: { x: 0.95, y: -1.95, z: 0.85 }, center: { x: 0, y: 0, z: -0.2 } };

/** plotly reads markup in a title, and cannot wrap one. @param {Spec} axis */
function withPlainTitle(axis) {
  const words = axis.title.text.length > 40 ? `${axis.title.text.slice(0, 39)}…` : axis.title.text;
  return {
    ...axis,
    title: { text: words.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;") },
  };
}

export class Plot {
  element = h("div", { class: "fs-plotly", "aria-hidden": "true" });
  trouble = h("p", { class: "fs-trouble", role: "alert" });
  /** @type {Plotter | null} */
  #plotly = null;
  #wanted = "";
  /** @type {Spec} */
  #camera = FIRST_CAMERA;
  /** @type {Promise<unknown>} */
  #drawn = Promise.resolve();

  /** @param {import("../stage/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  get projection() {
    return solidProjection(this.element);
  }

  /** @param {Spec[]} traces @param {Spec} scene @param {Size} size */
  drawSolid(traces, scene, size) {
    // The camera fits the box to the height alone, so a narrow view needs a smaller box.
    const side = Math.min(1.1, (0.84 * size.width) / size.height);
    const axes = Object.fromEntries(
      ["xaxis", "yaxis", "zaxis"].map((name) => [name, withPlainTitle(scene[name])]),
    );
    const shape = { aspectmode: "manual", aspectratio: { x: side, y: side, z: 0.75 }, dragmode: "turntable" };
    this.#draw(traces, { ...size, margin: { l: 0, r: 0, t: 0, b: 0 }, scene: { ...axes, ...shape } });
  }

  /** Fills the frame of axes that are drawn already. @param {Spec[]} traces @param {Spec} layout @param {Projection} projection @param {Size} size */
  drawFlat(traces, layout, { frame, ranges }, size) {
    if (!traces.length) return this.clear();
    const [xaxis, yaxis] = [layout.xaxis, layout.yaxis].map(({ type }, at) => ({
      type,
      range: ranges?.[at],
      visible: false,
    }));
    const margin = {
      l: frame.left,
      t: frame.top,
      r: size.width - frame.right,
      b: size.height - frame.bottom,
    };
    this.#draw(traces, { ...size, margin: { ...margin, autoexpand: false }, xaxis, yaxis });
  }

  /** plotly is slow next to a frame, so it is called only if what it draws has changed. @param {Spec[]} traces @param {Spec} layout */
  #draw(traces, layout) {
    const { stage, element } = this;
    const key = fingerprint([traces, layout, stage.theme.key]);
    if (key === this.#wanted) return;
    this.#wanted = key;
    element.toggleAttribute("data-drawing", true);
    this.#drawn = stage
      .plotly()
      .then(async (plotly) => {
        if (key !== this.#wanted) return;
        this.#plotly = plotly;
        this.#camera = cameraOf(element) ?? this.#camera;
        const whole = { ...structuredClone(layout), template: stage.theme.template };
        const solid = "scene" in layout;
        if (solid) /** @type {Spec} */ (whole).scene.camera = this.#camera;
        if (solid !== Boolean(cameraOf(element))) plotly.purge(element);
        await plotly.react(element, /** @type {Spec[]} */ (stage.theme.paint(traces)), whole, {
          ...CONFIG,
          staticPlot: !solid,
        });
        this.trouble.replaceChildren();
      })
      .catch((error) => {
        this.#wanted = "";
        this.trouble.replaceChildren(
          "Part of this chart did not load. It is tried again at the next change.",
        );
        console.warn(error);
      })
      .then(() => {
        if (!this.#wanted || key === this.#wanted) element.removeAttribute("data-drawing");
        stage.wake();
      });
  }

  /** Moves the camera. @param {number} factor Below 1 is closer. */
  zoom(factor) {
    const camera = cameraOf(this.element);
    if (!camera) return;
    const { center, eye } = camera;
    const moved = ["x", "y", "z"].map((axis) => [axis, center[axis] + factor * (eye[axis] - center[axis])]);
    this.#plotly
      ?.relayout(this.element, { "scene.camera": { ...camera, eye: Object.fromEntries(moved) } })
      .then(() => this.stage.wake());
  }

  /** The address of a picture of it, if it shows anything. @param {Size} size */
  async picture(size) {
    await this.#drawn;
    return this.#wanted && this.#plotly?.toImage(this.element, { format: "png", ...size, scale: 2 });
  }

  clear() {
    if (!this.#wanted) return;
    this.#camera = cameraOf(this.element) ?? this.#camera;
    this.#wanted = "";
    this.element.removeAttribute("data-drawing");
    this.#plotly?.purge(this.element);
  }
}
