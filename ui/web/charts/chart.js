// One chart: plotly draws what stands still, and an overlay what moves.

import { button, h, icon, iconButton, rebuild } from "../common/dom.js";
import { dateTicks, logTicks } from "../common/format.js";
import { fingerprint } from "../common/wire.js";
import { controlsFor } from "../controls/controls.js";
import { Editor } from "./editor.js";
import { swatch } from "./marks.js";
import { Overlay } from "./overlay.js";
import { cameraOf, projectionOf } from "./projection.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, typesetMath: false, scrollZoom: false };
const FIRST_CAMERA = { eye: { x: 0.95, y: -1.95, z: 0.85 }, center: { x: 0, y: 0, z: -0.2 } };

/** Whether old axes still suit new data, so that they need not jump. @param {number[]} old @param {number[]} wanted */
function stillSuits([low, high], [from, to]) {
  const slack = 0.06 * (to - from);
  return from + slack >= low && to - slack <= high && to - from > 0.5 * (high - low);
}

export class Chart {
  #overlay = new Overlay();
  #plot = h("div", { class: "fs-plotly", "aria-hidden": "true" });
  #title = h("h2");
  #legend = h("div", { class: "fs-legend" });
  #caption = h("figcaption");
  #options = h("div", { class: "fs-menu" });
  #reset = button("Reset zoom", () => this.#zoomTo(null), { class: "fs-reset", hidden: true });
  #size = { width: 0, height: 0 };
  /** The axes' ranges, unless the user has zoomed. @type {number[][]} */
  #ranges = [];
  /** @type {number[][] | null} */
  #zoomed = null;
  #axesKey = "";
  #edited = false;
  /** @type {number[][]} */
  #declined = [];
  #plotted = "";
  /** @type {Spec} */
  #camera = FIRST_CAMERA;
  /** @type {Projection | null} */
  projection = null;

  /** @param {import("../stage/stage.js").Stage} stage @param {ChartSpec} spec */
  constructor(stage, spec) {
    this.stage = stage;
    this.spec = spec;
    this.#overlay.element.className = "fs-overlay";
    this.area = h("div", { class: "fs-area" }, this.#plot, this.#overlay.element);
    const summary = h(
      "summary",
      { "aria-label": `Options for ${spec.title}`, title: "Options" },
      icon("options"),
    );
    const header = h("header", {}, this.#title, this.#legend, h("details", {}, summary, this.#options));
    this.element = h(
      "figure",
      { class: "fs-chart", "data-testid": `${spec.id}-view` },
      header,
      this.area,
      this.#reset,
      this.#caption,
    );
    this.editor = new Editor(this);
    this.resizing = new ResizeObserver(() => this.#measure());
    this.resizing.observe(this.area);
  }

  get solid() {
    return "scene" in this.spec.layout;
  }

  /** @param {ChartSpec} spec */
  update(spec) {
    const { theme, show } = this.stage;
    this.#camera = cameraOf(this.#plot) ?? this.#camera;
    this.spec = spec;
    this.editor.update();
    rebuild(this.#title, spec.title, () => [spec.title]);
    const hint = !spec.caption && (this.stage.live || !spec.gesture) && spec.hint;
    this.#caption.className = spec.caption ? "" : "fs-hint";
    rebuild(this.#caption, [spec.caption, hint], () => [spec.caption, hint]);
    rebuild(this.#legend, [spec.legend, show.focus, theme.key], () =>
      spec.legend.map(([kind, text]) => h("span", {}, swatch(theme, kind, show.focus), text)),
    );
    rebuild(this.#options, [spec.controls, this.solid], () => [
      ...(this.stage.live ? controlsFor(spec.controls, this.stage.send) : []),
      h(
        "div",
        { class: "fs-row" },
        "Zoom",
        iconButton("plus", "Zoom in", () => this.zoom(1 / 1.6)),
        iconButton("minus", "Zoom out", () => this.zoom(1.6)),
      ),
      !this.solid && h("small", {}, "Ctrl and the wheel, or a pinch, zooms too. Shift and a drag pans."),
    ]);
    if (!this.solid) this.#chooseRanges();
    this.#overlay.forget();
    this.#replot();
  }

  #chooseRanges() {
    const { layout, gesture } = this.spec;
    const axes = [layout.xaxis, layout.yaxis];
    const key = JSON.stringify(axes.map((axis) => [axis.title, axis.type, axis.scaleanchor]));
    const steady = gesture?.type === "points" || gesture?.type === "start";
    if (key !== this.#axesKey) [this.#ranges, this.#zoomed] = [[], null];
    this.#axesKey = key;
    // A point put down here is in view already, and axes that closed in on it would move it from under the pointer.
    if (this.#edited) this.#declined = axes.map(({ range }) => range);
    this.#edited &&= !this.stage.idle || this.stage.dragging;
    this.#ranges = axes.map(({ range }, at) => {
      const old = this.#ranges[at];
      const declined = String(range) === String(this.#declined[at]);
      return old && (this.stage.dragging || declined || (steady && stillSuits(old, range))) ? old : range;
    });
  }

  #measure() {
    this.#size = { width: this.area.clientWidth, height: this.area.clientHeight };
    this.#camera = cameraOf(this.#plot) ?? this.#camera;
    this.#replot();
    this.draw();
  }

  #layout() {
    const { theme } = this.stage;
    const { scene, xaxis, yaxis } = structuredClone(this.spec.layout);
    const shared = { ...this.#size, template: theme.template };
    if (scene) {
      // The camera fits the box to the height alone, so a narrow view needs a smaller box.
      const side = Math.min(1.1, (0.84 * this.#size.width) / this.#size.height);
      const shape = {
        aspectmode: "manual",
        aspectratio: { x: side, y: side, z: 0.75 },
        dragmode: "turntable",
      };
      return {
        ...shared,
        margin: { l: 0, r: 0, t: 0, b: 0 },
        scene: { ...scene, ...shape, camera: this.#camera },
      };
    }
    const [across, up] = structuredClone(this.#zoomed ?? this.#ranges);
    /** @param {Spec} axis @param {number[]} range @param {number} room How many labels fit. @param {boolean} dates */
    const shown = (axis, range, room, dates) => {
      const most = Math.max(Math.floor(room / theme.scale), 2);
      const ticks = dates ? dateTicks(range, most) : axis.type === "log" ? logTicks(range, most) : {};
      return { ...axis, range, ...ticks };
    };
    const { width, height } = this.#size;
    const margin = { l: 48 * theme.scale, r: 10, t: 8, b: 40 * theme.scale };
    return {
      ...shared,
      margin,
      xaxis: shown(
        xaxis,
        across,
        width / (this.spec.dates && across[1] - across[0] < 1500 ? 95 : 62),
        this.spec.dates,
      ),
      yaxis: shown(yaxis, up, height / 38, false),
    };
  }

  /** Without what would answer a lesson's question. @param {Spec[]} parts */
  #unspoilt(parts) {
    return this.stage.banner.asking ? parts.filter(({ name }) => name !== "answer") : parts;
  }

  /** plotly is slow next to a frame, so it is called only if what it draws has changed. */
  #replot() {
    const { theme, plotly } = this.stage;
    this.#reset.hidden = !this.#zoomed || this.solid;
    if (!this.#size.width || !this.#size.height) return;
    const layout = this.#layout();
    const shown = this.#unspoilt(this.spec.traces);
    const key = fingerprint([shown, { ...layout, template: theme.key }]);
    if (key === this.#plotted) return;
    if (this.solid !== Boolean(cameraOf(this.#plot))) plotly.purge(this.#plot);
    this.#plotted = key;
    const traces = /** @type {Spec[]} */ (theme.paint(shown));
    plotly
      .react(this.#plot, traces, layout, { ...CONFIG, staticPlot: !this.solid })
      .then(() => this.stage.wake());
  }

  /** @param {number} factor Below 1 zooms in. @param {Place} [about] */
  zoom(factor, about) {
    if (this.solid) {
      const camera = cameraOf(this.#plot) ?? this.#camera;
      const eye = Object.fromEntries(
        ["x", "y", "z"].map((axis) => [
          axis,
          camera.center[axis] + factor * (camera.eye[axis] - camera.center[axis]),
        ]),
      );
      this.#camera = { ...camera, eye };
      return this.#replot();
    }
    const frame = this.projection?.frame;
    if (!frame) return;
    const best = this.spec.layers.find(({ shape }) => shape === "minimum")?.at;
    const centre = about ??
      (best && this.projection?.project(best[0], best[1])) ?? {
        x: (frame.left + frame.right) / 2,
        y: (frame.top + frame.bottom) / 2,
      };
    this.#reframe(({ x, y }) => ({
      x: centre.x + factor * (x - centre.x),
      y: centre.y + factor * (y - centre.y),
    }));
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.#reframe(({ x, y }) => ({ x: x - dx, y: y - dy }));
  }

  /** @param {(corner: Place) => Place} move Where each corner of the view goes, in today's pixels. */
  #reframe(move) {
    const { frame, invert } = projectionOf(this.#plot) ?? {};
    if (!frame || !invert) return;
    const corners = [move({ x: frame.left, y: frame.bottom }), move({ x: frame.right, y: frame.top })].map(
      invert,
    );
    const { xaxis, yaxis } = this.spec.layout;
    const ranges = [
      corners.map(({ x }) => (xaxis.type === "log" ? Math.log10(x) : x)),
      corners.map(({ y }) => (yaxis.type === "log" ? Math.log10(y) : y)),
    ];
    if (ranges.every(([low, high]) => high - low > 1e-12 * Math.abs(high) && high - low < 1e200))
      this.#zoomTo(ranges);
  }

  /** @param {number[][] | null} ranges */
  #zoomTo(ranges) {
    this.#zoomed = ranges;
    this.#replot();
  }

  /** Whether the view has moved since it was drawn, as while a 3D chart is turned. */
  get moved() {
    return projectionOf(this.#plot)?.key !== this.projection?.key;
  }

  /** After a change to the points that only the browser knows of yet. */
  repaint() {
    this.#edited ||= !this.stage.idle;
    this.#overlay.forget();
    this.stage.wake();
  }

  draw() {
    const { theme, show, clock } = this.stage;
    this.projection = projectionOf(this.#plot);
    if (!this.projection || !this.#size.width) return;
    const scene = { projection: this.projection, theme, show, time: clock.time, labels: [] };
    this.editor.draw(this.#overlay.draw(this.#unspoilt(this.editor.layers), scene, this.#size));
  }

  /** The chart as pictures to lay over one another. */
  async pictures() {
    const still = new Image();
    still.src = await this.stage.plotly.toImage(this.#plot, { format: "png", ...this.#size, scale: 2 });
    await still.decode();
    return { ...this.#size, images: [still, this.#overlay.element] };
  }

  dispose() {
    this.resizing.disconnect();
    this.stage.plotly.purge(this.#plot);
  }
}
