// One plotly figure, kept up to date. Traces that only move are drawn again by themselves; any other change goes
// through Plotly.react.

import { h } from "../common/dom.js";
import { paintOverlay } from "./canvas.js";
import { movesBetween, plotlyLayout, plotlyTrace, same, tracesAt } from "./figure.js";
import { cameraOf, flatProjection, isDragged, moveTraces, onTurn, projectionOf } from "./internals.js";
import { paintDiagram } from "./network.js";

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  typesetMath: false,
  showTips: false,
  showAxisRangeEntryBoxes: false,
  scrollZoom: true,
  modeBarButtons: [["zoom2d", "pan2d", "autoScale2d"]],
};

/** @typedef {{traces: Spec[], layout: Spec, size: Size, state: PlotState, config?: Spec}} Figure */

export class Plot {
  /** plotly adds its own members. @type {HTMLElement & Spec} */
  element = h("div", { class: "fs-plotly", "aria-hidden": "true" });
  overlay = h("canvas", { class: "fs-overlay", hidden: true });
  failure = h("p", { class: "fs-failure", role: "alert" });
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
  #is3D = false;
  /** After a failure it tries again for the next show, and not in every frame. @type {Show | undefined} */
  #failedOn;
  /** @type {Figure | null} */
  #wanted = null;
  /** @type {Promise<void> | null} */
  #working = null;

  /** @param {() => Promise<Plotter>} load @param {Record<string, (event: Spec) => unknown>} listeners By plotly's events. */
  constructor(load, listeners = {}) {
    this.#load = load;
    this.#listeners = listeners;
  }

  /** Figures that are asked for while one is being drawn give way to the latest. @param {Figure} figure */
  draw(figure) {
    if (figure.state.show === this.#failedOn) return Promise.resolve();
    this.#wanted = figure;
    this.#working ??= this.#drawLatest();
    return this.#working;
  }

  /** After plotly has changed its own layout. */
  invalidateLayout() {
    this.#laidOut = null;
  }

  async #drawLatest() {
    let next = this.#wanted;
    try {
      if (!this.plotly) this.element.toggleAttribute("data-drawing", true);
      this.plotly = await (this.plotly ?? this.#load());
      for (next = this.#wanted; next; next = this.#wanted) {
        this.#wanted = null;
        if (!isDragged(this.element)) await this.#render(this.plotly, next);
      }
      if (this.failure.firstChild) this.failure.replaceChildren();
    } catch (error) {
      this.#failedOn = (this.#wanted ?? next)?.state.show;
      this.invalidateLayout();
      this.failure.replaceChildren("This chart did not load. It is tried again at the next change.");
      console.warn(error);
    }
    this.#working = null;
    this.element.removeAttribute("data-drawing");
  }

  /** @param {Plotter} plotly @param {Figure} figure */
  async #render(plotly, figure) {
    const [{ layout, size, state, config }, { element }] = [figure, this];
    const is3D = "scene" in layout;
    // plotly would keep the room of a legend that has gone.
    if (is3D !== this.#is3D || (element.layout?.showlegend && !layout.showlegend)) this.clear();
    this.#is3D = is3D;
    const laidOut = [layout, size, state.theme.key, state.show.focus, config];
    const holds = same(laidOut, this.#laidOut);
    // Until plotly has laid a figure out, its frame can only be guessed.
    const projection = (holds || is3D ? projectionOf(element) : null) ?? this.#guess(figure);
    const moment = { ...state, projection, labels: [], traces: [] };
    const all = tracesAt(figure.traces, moment, this.hidden);
    const painted = is3D ? all.filter((trace) => isOverlaid(trace) && !trace.visible) : [];
    // What is painted over a 3D chart leaves plotly only its entry in the legend.
    const traces = is3D ? all.flatMap((trace) => (isOverlaid(trace) ? legendEntry(trace) : trace)) : all;
    const moves = holds && movesBetween(this.traces, traces);
    [this.traces, this.projection, this.#laidOut] = [traces, projection, laidOut];
    const diagram = traces.find(({ meta }) => meta.type === "diagram")?.meta;
    this.overlay.toggleAttribute("hidden", !(is3D || diagram));
    if (diagram) paintDiagram(this.overlay, diagram, moment, size);
    if (is3D) paintOverlay(this.overlay, cameraOf(element) ? painted : [], moment, size);
    if (moves) {
      if (moves.size)
        moveTraces(
          element,
          Array.from(moves, ([at, move]) => [at, plotlyTrace(move, layout, state)]),
        );
      return;
    }
    const [whole, isNew] = [plotlyLayout(layout, state, size), !element.on];
    if (is3D) whole.scene.camera = cameraOf(element) ?? this.camera ?? whole.scene.camera;
    element.toggleAttribute("data-drawing", true);
    const data = traces.map((trace) => plotlyTrace(trace, layout, state));
    await plotly.react(element, data, whole, { ...CONFIG, ...config });
    if (isNew) for (const [name, listener] of Object.entries(this.#listeners)) element.on(name, listener);
    onTurn(element, () => this.#listeners.plotly_relayouting?.({}));
    // The keyboard has buttons of its own for these.
    for (const button of element.querySelectorAll("button")) button.tabIndex = -1;
    this.projection = projectionOf(element) ?? projection;
    if (this.projection.key !== projection.key) this.#wanted ??= figure;
  }

  /** @param {Figure} figure */
  #guess({ layout, size, state }) {
    const [l, r, t, b] = [..."lrtb"].map((side) => Math.round(layout.margin[side] * state.theme.scale));
    const { xaxis, yaxis } = layout.scene ?? layout;
    return flatProjection({ left: l, top: t, right: size.width - r, bottom: size.height - b }, [
      xaxis,
      yaxis,
    ]);
  }

  /** Moves the camera of a 3D chart. @param {number} factor Below 1 is closer. */
  zoomCamera(factor) {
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
const isOverlaid = ({ meta }) => meta.motion || meta.shape;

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
