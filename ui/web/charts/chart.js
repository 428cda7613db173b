// One chart on the stage: a plotly figure, with its title, options and caption.

import { button, div, h, iconButton, rebuild, write } from "../common/dom.js";
import { forPointer } from "../common/format.js";
import { buttonFor, controlsFor } from "../controls/controls.js";
import { ChartInput } from "./input.js";
import { projectionOf } from "./internals.js";
import { Legend } from "./legend.js";
import { Plot } from "./plot.js";
import { Pointing } from "./pointing.js";
import { Ranges } from "./ranges.js";

export class Chart {
  #ranges = new Ranges(this);
  #legend = new Legend(this);
  #title = h("h2");
  #switches = div("fs-row fs-switches");
  #caption = h("figcaption");
  #menu = h("div", { class: "fs-menu", hidden: true });
  #options = iconButton("options", "Options", () => this.#showMenu(Boolean(this.#menu.hidden)));
  #reset = button("Reset zoom", () => this.#zoomTo(null), { class: "fs-reset", hidden: true });
  #zoom = div(
    "fs-row fs-zoom",
    "Zoom",
    iconButton("plus", "Zoom in", () => this.zoom(1 / 1.6)),
    iconButton("minus", "Zoom out", () => this.zoom(1.6)),
  );
  #size = { width: 0, height: 0 };
  #inSight = true;
  #drawn = false;
  /** "zoom" or "pan", once one has been chosen among plotly's buttons. */
  chosenMode = "";
  pointing = new Pointing(this);

  /** @param {Stage} stage @param {ChartSpec} spec */
  constructor(stage, spec) {
    this.stage = stage;
    this.spec = spec;
    this.plot = new Plot(stage.plotly, {
      plotly_relayout: (changes) => this.#onRelayout(changes),
      plotly_relayouting: () => this.is3D && this.draw(),
      plotly_legendclick: ({ data, curveNumber }) => this.#legend.toggle(data[curveNumber].legendgroup),
      plotly_legenddoubleclick: () => false,
      plotly_beforehover: () => this.is3D || !(this.pointing.here || stage.dragging),
    });
    this.#options.classList.add("fs-options");
    this.area = div("fs-area", this.plot.element, this.plot.overlay, this.plot.failure);
    this.element = h(
      "figure",
      { class: "fs-chart", "data-testid": `${spec.id}-view` },
      h("header", {}, this.#title, this.#switches, this.#options),
      div("fs-plot", this.area, this.#legend.element, this.#reset),
      this.#menu,
      this.#caption,
    );
    this.#showMenu(false);
    this.input = new ChartInput(this);
    this.observers = [
      new ResizeObserver(() => {
        this.#measure();
        this.draw();
      }),
      new IntersectionObserver((entries) => {
        this.#inSight = entries[entries.length - 1].isIntersecting;
      }),
    ];
    for (const observer of this.observers) observer.observe(this.area);
  }

  get is3D() {
    return "scene" in this.spec.layout;
  }

  /** @returns {Projection | null} */
  get projection() {
    return this.plot.projection;
  }

  /** What plotly does with a drag that begins on nothing. With none, the chart's tool has it. */
  get dragMode() {
    return this.chosenMode || (this.input.tool?.takesDrags ? false : "zoom");
  }

  /** @param {boolean} open */
  #showMenu(open) {
    this.#menu.hidden = !open;
    this.#options.ariaExpanded = String(open);
  }

  /** @param {ChartSpec} spec */
  update(spec) {
    const { live, send } = this.stage;
    if (Boolean(spec.open) !== this.#options.hidden) this.#showMenu(Boolean(spec.open));
    [this.spec, this.#drawn] = [spec, false];
    this.#legend.update();
    this.#options.hidden = Boolean(spec.open);
    this.#options.ariaLabel = `Options for ${spec.title}`;
    this.input.update();
    write(this.#title, spec.title);
    const words = spec.caption || ((live || !spec.gesture) && spec.hint) || "";
    this.#caption.className = spec.caption ? "" : "fs-hint";
    rebuild(this.#caption, words, () => [forPointer(words)]);
    /** @param {Spec} item @returns {HTMLElement | HTMLElement[]} */
    const switchFor = (item) =>
      item.gesture ? buttonFor(item, send) : controlsFor([/** @type {Control} */ (item)], send);
    rebuild(this.#switches, spec.switches, () => (live ? (spec.switches ?? []).flatMap(switchFor) : []));
    rebuild(this.#menu, [spec.controls, spec.open], () => [
      ...(live ? controlsFor(spec.controls, send) : []),
      !spec.open && this.#zoom,
    ]);
    // A menu that is always open has no room for it, and then the header has.
    if (spec.open && this.#zoom.nextSibling !== this.#options) this.#options.before(this.#zoom);
    this.#zoom.title = this.is3D ? "" : "Ctrl and the wheel, or a pinch, zooms too. Shift and a drag pans.";
    if (!this.is3D) this.#ranges.update();
    this.#reset.hidden = this.is3D || !this.#ranges.zoomed;
  }

  #measure() {
    [this.#size, this.#drawn] = [{ width: this.area.clientWidth, height: this.area.clientHeight }, false];
    const row = this.element.closest("[data-mode=descent] .fs-panel") ?? this.stage.root;
    this.#legend.alone = this.element.offsetWidth > 0.9 * row.clientWidth;
  }

  /** The user has zoomed, panned or pressed one of plotly's buttons. @param {Spec} changes */
  #onRelayout(changes) {
    if (this.is3D) return;
    const keys = Object.keys(changes).join();
    this.plot.invalidateLayout();
    if (changes.dragmode) this.chosenMode = changes.dragmode;
    else if (keys.includes("autorange")) this.#zoomTo(null);
    else if (keys.includes("range")) this.#zoomTo(projectionOf(this.plot.element)?.ranges ?? null);
    this.stage.redraw();
  }

  /** For the keyboard and two fingers, which plotly does not serve. @param {number} factor Below 1 zooms in. @param {Place} [about] */
  zoom(factor, about) {
    if (this.is3D) return this.plot.zoomCamera(factor);
    const { frame, ranges, project } = this.projection ?? {};
    if (!frame || !ranges || !project) return;
    const best = this.spec.traces.find(({ meta }) => meta.shape === "minimum")?.meta.at;
    const { x, y } = about ?? (best && project(best[0], best[1])) ?? {};
    const shares = [
      (x - frame.left) / (frame.right - frame.left),
      (frame.bottom - y) / (frame.bottom - frame.top),
    ];
    this.#zoomTo(
      (this.#ranges.zoomed ?? ranges).map(([low, high], at) => {
        const centre = low + (Number.isFinite(shares[at]) ? shares[at] : 0.5) * (high - low);
        return [low, high].map((end) => centre + factor * (end - centre));
      }),
    );
  }

  /** @param {number[][] | null} ranges */
  #zoomTo(ranges) {
    if (!ranges) this.chosenMode = "";
    this.#ranges.zoomTo(ranges);
    this.#reset.hidden = !this.#ranges.zoomed;
    this.stage.redraw();
  }

  /** After a change to the points that only the browser knows of yet. */
  repaint() {
    this.#ranges.noteEdit();
    this.stage.redraw();
  }

  /** Its figure as the user has it: edited, zoomed, and without what would answer a lesson's question. */
  get figure() {
    const [{ beat, show }, { layout }] = [this.stage, this.spec];
    const edited = this.input.tool?.shown?.(this.spec.traces) ?? this.spec.traces;
    // The Fit view has no run to hold back: all but the points is the answer.
    const traces = edited.filter(
      ({ meta }) =>
        !beat.asking || (show.mode === "fit" ? meta.rows || meta.motion === "highlight" : !meta.answer),
    );
    if (this.is3D) return { traces, layout };
    const [xaxis, yaxis] = [layout.xaxis, layout.yaxis].map((axis, at) => ({
      ...axis,
      range: this.#ranges.shown[at],
    }));
    return { traces, layout: { ...layout, xaxis, yaxis } };
  }

  async draw() {
    const { theme, show, clock, dragging, pointed } = this.stage;
    // A new show may have resized it, which its observer hears only after plotly has laid it out.
    if (!this.#drawn && !dragging) this.#measure();
    const size = this.#size;
    if (size.width < 10 || size.height < 10 || (clock.playing && this.#drawn && !this.#inSight)) return;
    this.#drawn = true;
    const { traces, layout } = this.figure;
    const beside = this.#legend.besideTitle(size.width / theme.scale);
    this.element.classList.toggle("fs-legend-beside", Boolean(beside));
    const legend = { ...layout.legend, ...beside };
    const selected = this.area.matches(":focus-visible") ? this.input.tool?.chosen?.()?.at : undefined;
    const marked = { pointed: pointed.row, unit: pointed.unit, selected };
    await this.plot.draw({
      traces,
      layout: { ...layout, legend, ...(!this.is3D && { dragmode: this.dragMode }) },
      size,
      state: { theme, show, time: clock.time, coarse: clock.playing || dragging, ...marked },
      config: { displayModeBar: !this.is3D && "hover", doubleClick: !this.input.tool && "autosize" },
    });
    this.pointing.label();
  }

  dispose() {
    for (const observer of this.observers) observer.disconnect();
    this.input.dispose();
    this.plot.clear();
  }
}
