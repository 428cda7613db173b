// One chart: its axes, whatever plotly draws within them, and an overlay for the data and all that moves.

import { button, h, iconButton, rebuild } from "../common/dom.js";
import { forPointer } from "../common/touch.js";
import { controlsFor } from "../controls/controls.js";
import { Axes } from "./axes.js";
import { Editor } from "./editor.js";
import { swatch } from "./marks.js";
import { Overlay } from "./overlay.js";
import { Plot } from "./plot.js";
import { Pointing } from "./pointing.js";
import { scatterLayers } from "./points.js";
import { Ranges } from "./ranges.js";

const COLOUR_BAR = 56;

export class Chart {
  #axes = new Axes();
  #overlay = new Overlay();
  #ranges = new Ranges(this);
  #title = h("h2");
  #legend = h("div", { class: "fs-legend" });
  #switches = h("div", { class: "fs-row fs-switches" });
  #caption = h("figcaption");
  #menu = h("div", { class: "fs-menu", hidden: true });
  #options = iconButton("options", "Options", () => this.#showMenu(Boolean(this.#menu.hidden)));
  #reset = button("Reset zoom", () => this.#zoomTo(null), { class: "fs-reset", hidden: true });
  #size = { width: 0, height: 0 };
  #plot;
  /** The spec's scatter traces, as layers. @type {Spec[]} */
  #scatter = [];
  /** @type {Projection | null} */
  projection = null;
  pointing = new Pointing(this);

  /** @param {import("../stage/stage.js").Stage} stage @param {ChartSpec} spec */
  constructor(stage, spec) {
    this.stage = stage;
    this.spec = spec;
    this.#plot = new Plot(stage);
    this.#overlay.element.className = "fs-overlay";
    this.#options.classList.add("fs-options");
    this.area = h(
      "div",
      { class: "fs-area" },
      this.#axes.element,
      this.#plot.element,
      this.#overlay.element,
      this.#plot.trouble,
      this.pointing.element,
    );
    this.element = h(
      "figure",
      { class: "fs-chart", "data-testid": `${spec.id}-view` },
      h("header", {}, this.#title, this.#legend, this.#switches, this.#options),
      h("div", { class: "fs-plot" }, this.area, this.#reset),
      this.#menu,
      this.#caption,
    );
    this.#showMenu(false);
    this.editor = new Editor(this);
    this.resizing = new ResizeObserver(() => this.#measure());
    this.resizing.observe(this.area);
  }

  get solid() {
    return "scene" in this.spec.layout;
  }

  /** What a flat chart shows across and up, with any zoom. */
  get ranges() {
    return this.#ranges.shown;
  }

  get zoomed() {
    return !this.solid && this.#ranges.zoomed !== null;
  }

  /** @param {boolean} open */
  #showMenu(open) {
    this.#menu.hidden = !open;
    this.#options.ariaExpanded = String(open);
  }

  /** @param {ChartSpec} spec */
  update(spec) {
    const { theme, show, live, send } = this.stage;
    if (Boolean(spec.open) !== this.#options.hidden) this.#showMenu(Boolean(spec.open));
    this.spec = spec;
    this.#options.hidden = Boolean(spec.open);
    this.#options.ariaLabel = `Options for ${spec.title}`;
    this.#scatter = this.solid
      ? []
      : spec.traces.filter(({ type }) => type === "scatter").flatMap(scatterLayers);
    this.editor.update();
    rebuild(this.#title, spec.title, () => [spec.title]);
    const words = spec.caption || ((live || !spec.gesture) && spec.hint) || "";
    this.#caption.className = spec.caption ? "" : "fs-hint";
    rebuild(this.#caption, words, () => [forPointer(words)]);
    rebuild(this.#legend, [spec.legend, show.focus, theme.key], () =>
      spec.legend.map(([kind, text]) => h("span", {}, swatch(theme, kind, show.focus), text)),
    );
    rebuild(this.#switches, spec.switches, () => (live ? controlsFor(spec.switches ?? [], send) : []));
    rebuild(this.#menu, [spec.controls, this.solid], () => [
      ...(live ? controlsFor(spec.controls, send) : []),
      h(
        "div",
        {
          class: "fs-row fs-zoom",
          title: !this.solid && "Ctrl and the wheel, or a pinch, zooms too. Shift and a drag pans.",
        },
        "Zoom",
        iconButton("plus", "Zoom in", () => this.zoom(1 / 1.6)),
        iconButton("minus", "Zoom out", () => this.zoom(1.6)),
      ),
    ]);
    if (!this.solid) this.#ranges.update();
    this.#overlay.forget();
    this.#replot();
  }

  #measure() {
    this.#size = { width: this.area.clientWidth, height: this.area.clientHeight };
    this.#replot();
    this.draw();
  }

  /** Without what would answer a lesson's question. @param {Spec[]} parts */
  #unspoilt(parts) {
    if (!this.stage.banner.asking) return parts;
    // The Fit view has no run to hold back: all but the points is the answer.
    if (this.stage.show.mode === "fit") return parts.filter(({ type }) => type === "points");
    return parts.filter(({ name }) => name !== "answer");
  }

  #replot() {
    const { layout, traces, dates } = this.spec;
    this.#reset.hidden = !this.zoomed;
    if (!this.#size.width || !this.#size.height) return;
    if (this.solid) {
      this.#axes.clear();
      return this.#plot.drawSolid(this.#unspoilt(traces), layout.scene, this.#size);
    }
    const filled = this.#unspoilt(traces).filter(({ type }) => type !== "scatter");
    const aside = filled.some(({ colorbar }) => colorbar) ? COLOUR_BAR * this.stage.theme.scale : 0;
    const axes = [{ ...layout.xaxis, dates }, layout.yaxis];
    this.projection = this.#axes.draw(axes, this.#ranges.shown, this.#size, this.stage.theme, aside);
    if (this.projection) this.#plot.drawFlat(filled, layout, this.projection, this.#size);
  }

  /** @param {number} factor Below 1 zooms in. @param {Place} [about] */
  zoom(factor, about) {
    if (this.solid) return this.#plot.zoom(factor);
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
    const { frame, invert } = this.projection ?? {};
    if (!frame || !invert) return;
    const corners = [move({ x: frame.left, y: frame.bottom }), move({ x: frame.right, y: frame.top })].map(
      invert,
    );
    const { xaxis, yaxis } = this.spec.layout;
    this.#zoomTo([
      corners.map(({ x }) => (xaxis.type === "log" ? Math.log10(x) : x)),
      corners.map(({ y }) => (yaxis.type === "log" ? Math.log10(y) : y)),
    ]);
  }

  /** @param {number[][] | null} ranges */
  #zoomTo(ranges) {
    this.#ranges.zoomTo(ranges);
    this.#replot();
    this.stage.wake();
  }

  /** Whether the view has moved since it was drawn, as while a 3D chart is turned. */
  get moved() {
    return this.solid && this.#plot.projection?.key !== this.projection?.key;
  }

  /** After a change to the points that only the browser knows of yet. */
  repaint() {
    this.#ranges.noteEdit();
    this.#overlay.forget();
    this.stage.wake();
  }

  /** Every layer that is on show, in the order of drawing. */
  get layers() {
    return this.#unspoilt([...this.#scatter, ...this.editor.layers]);
  }

  draw() {
    const { theme, show, clock } = this.stage;
    if (this.solid) this.projection = this.#plot.projection;
    this.#overlay.element.hidden = !this.projection;
    if (!this.projection || !this.#size.width) return;
    const scene = { projection: this.projection, theme, show, time: clock.time, labels: [] };
    const { layers } = this;
    const canvas = this.#overlay.draw(layers, scene, this.#size);
    this.editor.draw(canvas);
    this.pointing.draw(canvas, layers);
  }

  /** All that lies under its layers, as pictures to lay over one another. */
  async backdrop() {
    const addresses = [!this.solid && this.#axes.picture, await this.#plot.picture(this.#size)];
    const stills = addresses.flatMap((src) => (src ? h("img", { src }) : []));
    await Promise.all(stills.map((still) => still.decode()));
    return { ...this.#size, images: stills };
  }

  dispose() {
    this.resizing.disconnect();
    this.#plot.clear();
  }
}
