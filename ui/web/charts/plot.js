// One plotly figure, kept up to date. Traces that only move are drawn again by themselves; any other change goes
// through Plotly.react.

import { h } from "../common/dom.js";
import { movesBetween, plotlyLayout, plotlyTrace, same, tracesAt } from "./figure.js";
import { cameraOf, flatProjection, isDragged, moveTraces, onTurn, projectionOf } from "./internals.js";
import { paintDiagram } from "./network.js";
import { paintOverlay } from "./overlay.js";

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  typesetMath: false,
  showTips: false,
  showAxisRangeEntryBoxes: false,
  scrollZoom: true,
  modeBarButtons: [["zoom2d", "pan2d", "autoScale2d"]],
};

/** @typedef {{traces: Spec[], layout: Spec, size: Size, state: PlotState, config?: Spec}} Picture */

export class Plot {
  /** plotly adds its own members. @type {HTMLElement & Spec} */
  element = h("div", { class: "fs-plotly", "aria-hidden": "true" });
  overlay = h("canvas", { class: "fs-overlay", hidden: true });
  trouble = h("p", { class: "fs-trouble", role: "alert" });
  /** The legend groups that have been switched off. @type {Set<string>} */
  hidden = new Set();
  /** As last drawn. @type {Spec[]} */
  traces = [];
  /** @type {Projection | null} */
  projection = null;
  /** @type {Spec | undefined} */
  camera;
  /** @type {Plotter | null} */
  plotly = null;
  #load;
  #listeners;
  /** All but the traces of the figure that plotly has. @type {unknown} */
  #laidOut = null;
  #solid = false;
  /** After a failure it tries again for the next show, and not in every frame. @type {Show | undefined} */
  #failedOn;
  /** @type {Picture | null} */
  #wanted = null;
  /** @type {Promise<void> | null} */
  #working = null;

  /** @param {() => Promise<Plotter>} load @param {Record<string, (event: Spec) => unknown>} listeners By plotly's events. */
  constructor(load, listeners = {}) {
    this.#load = load;
    this.#listeners = listeners;
  }

  /** Pictures that are asked for while one is being drawn give way to the latest. @param {Picture} picture */
  draw(picture) {
    if (picture.state.show === this.#failedOn) return Promise.resolve();
    this.#wanted = picture;
    this.#working ??= this.#catchUp();
    return this.#working;
  }

  /** After plotly has changed its own layout. */
  forget() {
    this.#laidOut = null;
  }

  async #catchUp() {
    let next = this.#wanted;
    try {
      if (!this.plotly) this.element.toggleAttribute("data-drawing", true);
      this.plotly = await (this.plotly ?? this.#load());
      for (next = this.#wanted; next; next = this.#wanted) {
        this.#wanted = null;
        if (!isDragged(this.element)) await this.#render(this.plotly, next);
      }
      if (this.trouble.firstChild) this.trouble.replaceChildren();
    } catch (error) {
      this.#failedOn = (this.#wanted ?? next)?.state.show;
      this.forget();
      this.trouble.replaceChildren("This chart did not load. It is tried again at the next change.");
      console.warn(error);
    }
    this.#working = null;
    this.element.removeAttribute("data-drawing");
  }

  /** @param {Plotter} plotly @param {Picture} picture */
  async #render(plotly, picture) {
    const [{ layout, size, state, config }, { element }] = [picture, this];
    const solid = "scene" in layout;
    // plotly would keep the room of a legend that has gone.
    if (solid !== this.#solid || (element.layout?.showlegend && !layout.showlegend)) this.clear();
    this.#solid = solid;
    const laidOut = [layout, size, state.theme.key, state.show.focus, config];
    const holds = same(laidOut, this.#laidOut);
    // Until plotly has laid a figure out, its frame can only be guessed.
    const projection = (holds || solid ? projectionOf(element) : null) ?? this.#guess(picture);
    const moment = { ...state, projection, labels: [], traces: [] };
    const all = tracesAt(picture.traces, moment, this.hidden);
    const painted = solid ? all.filter((trace) => isPainted(trace) && !trace.visible) : [];
    // What is painted over a 3D chart leaves plotly only its entry in the legend.
    const traces = solid ? all.flatMap((trace) => (isPainted(trace) ? legendEntry(trace) : trace)) : all;
    const moves = holds && movesBetween(this.traces, traces);
    [this.traces, this.projection, this.#laidOut] = [traces, projection, laidOut];
    const diagram = traces.find(({ meta }) => meta.type === "diagram")?.meta;
    this.overlay.toggleAttribute("hidden", !(solid || diagram));
    if (diagram) paintDiagram(this.overlay, diagram, moment, size);
    if (solid) paintOverlay(this.overlay, cameraOf(element) ? painted : [], moment, size);
    if (moves) {
      if (moves.size)
        moveTraces(
          element,
          Array.from(moves, ([at, move]) => [at, plotlyTrace(move, layout, state)]),
        );
      return;
    }
    const [whole, isNew] = [plotlyLayout(layout, state, size), !element.on];
    if (solid) whole.scene.camera = cameraOf(element) ?? this.camera ?? whole.scene.camera;
    element.toggleAttribute("data-drawing", true);
    const data = traces.map((trace) => plotlyTrace(trace, layout, state));
    await plotly.react(element, data, whole, { ...CONFIG, ...config });
    if (isNew) for (const [name, listener] of Object.entries(this.#listeners)) element.on(name, listener);
    onTurn(element, () => this.#listeners.plotly_relayouting?.({}));
    // The keyboard has buttons of its own for these.
    for (const button of element.querySelectorAll("button")) button.tabIndex = -1;
    this.projection = projectionOf(element) ?? projection;
    if (this.projection.key !== projection.key) this.#wanted ??= picture;
  }

  /** @param {Picture} picture */
  #guess({ layout, size, state }) {
    const [l, r, t, b] = [..."lrtb"].map((side) => Math.round(layout.margin[side] * state.theme.scale));
    const { xaxis, yaxis } = layout.scene ?? layout;
    return flatProjection({ left: l, top: t, right: size.width - r, bottom: size.height - b }, [
      xaxis,
      yaxis,
    ]);
  }

  /** Moves the camera of a 3D chart. @param {number} factor Below 1 is closer. */
  approach(factor) {
    const camera = cameraOf(this.element);
    if (!camera) return;
    const { center, eye } = camera;
    const moved = ["x", "y", "z"].map((axis) => [axis, center[axis] + factor * (eye[axis] - center[axis])]);
    this.plotly?.relayout(this.element, { "scene.camera": { ...camera, eye: Object.fromEntries(moved) } });
  }

  clear() {
    this.camera = cameraOf(this.element) ?? this.camera;
    [this.#laidOut, this.#wanted, this.projection] = [null, null, null];
    this.plotly?.purge(this.element);
  }
}

/** In 3D: what moves, and the marks, of which the surface that they lie on would hide half. @param {Spec} trace */
const isPainted = ({ meta }) => meta.motion || meta.shape;

/** @param {Spec} trace @returns {Spec[]} */
function legendEntry({ showlegend, name, legendgroup, legendrank, visible, line, marker, meta }) {
  const nowhere = { x: [null], y: [null], z: [null] };
  const entry = {
    showlegend,
    name,
    legendgroup,
    legendrank,
    visible,
    ...(meta.shape
      ? { mode: "markers", marker: { ...marker, size: 10 } }
      : { line: { color: line?.color, width: 4 } }),
  };
  return showlegend ? [{ type: "scatter3d", mode: "lines", ...nowhere, ...entry, meta: {} }] : [];
}
