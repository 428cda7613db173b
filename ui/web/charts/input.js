// Pointer, touch and keyboard on a chart. A click, and a drag that begins on something, go to the chart's tool.
// Other drags go to plotly, to zoom or pan, but a finger's scroll the page.

import { newDrag } from "../hosts/queue.js";
import { enablePlotlyDrag, isDragged } from "./internals.js";
import { UnitTool } from "./network.js";
import { clamp, distance, isInside } from "./pixels.js";
import { PointTool } from "./point_tool.js";
import { PeakTool, PickTool, RangeTool, RowTool, StartTool } from "./tools.js";

/** By a chart's `gesture.type`. @type {Record<string, new (chart: Chart) => Tool>} */
const TOOLS = {
  points: PointTool,
  start: StartTool,
  pick: PickTool,
  peak: PeakTool,
  row: RowTool,
  range: RangeTool,
  unit: UnitTool,
};
const DRAG_PIXELS = 4;
/** From this far along either axis, plotly takes a press for a drag. */
const PLOTLY_DRAG_PIXELS = 8;
const DOUBLE_MS = 400;
/** A touch this soon after the page has scrolled is there to stop it. */
const COASTING_MS = 120;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let lastScroll = -Infinity;
addEventListener(
  "scroll",
  (event) => {
    lastScroll = event.timeStamp;
  },
  { capture: true, passive: true },
);

export class ChartInput {
  /** @type {Tool | null} */
  tool = null;
  #toolName = "";
  /** @type {{from: Place, held: number, drag: string, forPlotly: boolean, since: number} | null} */
  #press = null;
  #lastTap = { held: -1, at: 0 };
  #nudge = { held: -1, at: 0, drag: "" };
  /** @type {Map<number, Place>} */
  #fingers = new Map();
  #listening = new AbortController();

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
    const { area } = chart;
    area.addEventListener("pointerdown", (event) => this.#down(event));
    // During a drag of its own plotly covers the page, so the pointer is followed from the window.
    const { signal } = this.#listening;
    const afterPlotlysDrag = () => isDragged(chart.plot.element) && chart.stage.redraw();
    addEventListener("mouseup", afterPlotlysDrag, { capture: true, signal });
    addEventListener("pointermove", (event) => this.#move(event), { signal });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
      addEventListener(type, (event) => this.#up(event), { signal });
    area.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "touch") return;
      chart.pointing.point(-1);
      this.tool?.hover?.(-1);
    });
    area.addEventListener("keydown", (event) => this.#key(event));
    area.addEventListener("focus", () => chart.stage.redraw());
    area.addEventListener("blur", () => {
      this.tool?.hover?.(-1);
      chart.stage.redraw();
    });
    /** @param {string} type @param {(event: any) => boolean} when */
    const keepFromPlotly = (type, when) =>
      area.addEventListener(type, (event) => when(event) && event.stopPropagation(), {
        capture: true,
        passive: true,
      });
    keepFromPlotly("wheel", ({ ctrlKey, metaKey }) => !ctrlKey && !metaKey);
    keepFromPlotly("mousedown", ({ button }) => button !== 0 && !chart.is3D);
    keepFromPlotly("touchstart", () => !chart.is3D && !this.#press?.forPlotly);
    // A finger on empty space scrolls the page; one on a point or the start drags it, and two zoom.
    for (const type of /** @type {const} */ (["touchstart", "touchmove"]))
      area.addEventListener(
        type,
        (event) =>
          (event.touches.length > 1 || this.#grips(event)) && event.cancelable && event.preventDefault(),
        { capture: true, passive: false },
      );
    area.addEventListener("contextmenu", (event) => {
      const held = this.tool?.find(this.#place(event), 12) ?? -1;
      if (held < 0 || !this.tool?.remove) return;
      event.preventDefault();
      if (this.#press) return; // A finger that rests on a point is picking it up.
      this.tool.remove(held);
    });
  }

  update() {
    const { area, spec, stage } = this.chart;
    const name = stage.live || spec.gesture?.local ? (spec.gesture?.type ?? "") : "";
    if (name !== this.#toolName) {
      this.#release(); // What is held means nothing to another tool.
      this.tool = name ? new TOOLS[name](this.chart) : null;
    }
    this.#toolName = name;
    this.tool?.update?.();
    area.setAttribute("role", this.tool?.keys ? "application" : "group");
    area.setAttribute("aria-label", `${spec.summary} ${this.tool?.keys ?? ""}`);
    if (this.tool?.keys) area.tabIndex = 0;
    else area.removeAttribute("tabindex");
    area.dataset.tool = this.chart.is3D ? "turn" : name;
  }

  dispose() {
    this.#listening.abort();
    this.tool?.hover?.(-1);
    this.#release(); // Or the stage would wait for ever for the drag to end.
  }

  /** @param {MouseEvent} event */
  #place(event) {
    const box = this.chart.area.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  /** Whether the finger that is down has hold of something, and is not scrolling the page. @param {Event} event */
  #grips({ timeStamp }) {
    const [press, tool] = [this.#press, this.tool];
    if (!press || press.held < 0 || tool?.tapsOnly) return false;
    return Boolean(press.drag) || !tool?.restMs || timeStamp - press.since > tool.restMs;
  }

  /** Whether something lies over the chart, as a phone's sidebar does. A press beside it is meant to close it.
   * @param {PointerEvent} event */
  #covered({ clientY }) {
    const { area, stage } = this.chart;
    const { left, right } = area.getBoundingClientRect();
    return [left + 20, right - 20].some((x) => {
      const top = document.elementFromPoint(x, clientY);
      return top && !stage.root.contains(top);
    });
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const [at, frame] = [this.#place(event), this.chart.projection?.frame];
    if (event.button !== 0 || this.chart.is3D || !frame || this.#covered(event)) return;
    if (/** @type {Element} */ (event.target).closest(".legend, .modebar")) return;
    const finger = event.pointerType === "touch";
    if (finger && event.timeStamp - lastScroll < COASTING_MS) return;
    const held = this.tool?.find(at, finger ? 22 : 11) ?? -1;
    this.chart.pointing.point(this.tool && !this.tool.tapsOnly ? -1 : this.chart.pointing.rowAt(at, 22));
    if (held < 0 && !isInside(frame, at)) return;
    const { chosenMode, dragMode, plot, area } = this.chart;
    const gripped = held >= 0 && !this.tool?.tapsOnly;
    const forPlotly = finger
      ? !gripped && Boolean(chosenMode)
      : event.shiftKey || (!gripped && Boolean(dragMode));
    if (forPlotly) enablePlotlyDrag(plot.element);
    else {
      event.preventDefault(); // No mouse events follow, so plotly hears nothing of it.
      area.setPointerCapture(event.pointerId);
    }
    this.#fingers.set(event.pointerId, at);
    if (this.#fingers.size === 1)
      this.#press = { from: at, held, drag: "", forPlotly, since: event.timeStamp };
    else this.#release();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const before = this.#fingers.get(event.pointerId);
    if (!before && !this.chart.area.contains(/** @type {Node} */ (event.target))) return;
    const [at, press, tool] = [this.#place(event), this.#press, this.tool];
    if (!before) {
      const over = tool?.find(at, 11) ?? -1;
      this.chart.area.classList.toggle("fs-over", over >= 0);
      if (event.pointerType !== "touch") tool?.hover?.(over);
      if (!event.buttons) this.chart.pointing.point(this.chart.pointing.rowAt(at, 11));
      return;
    }
    this.#fingers.set(event.pointerId, at);
    const other = [...this.#fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      this.chart.zoom(distance(before, other) / distance(at, other), other);
    } else if (press?.forPlotly) {
      if (Math.max(Math.abs(at.x - press.from.x), Math.abs(at.y - press.from.y)) >= PLOTLY_DRAG_PIXELS)
        this.#press = null;
    } else if (press && tool && (press.drag || distance(at, press.from) > DRAG_PIXELS)) {
      const sideways = press.held >= 0 && Math.abs(at.x - press.from.x) > 2 * Math.abs(at.y - press.from.y);
      if (tool.tapsOnly || (event.pointerType === "touch" && !sideways && !this.#grips(event))) {
        this.#press = null; // This is the page being scrolled, and must not end as a tap.
        return;
      }
      press.drag ||= newDrag();
      this.chart.stage.dragging = true;
      press.held = tool.put(press.held, this.#within(at), { drag: press.drag, dragging: true, whole: true });
    }
  }

  /** @param {PointerEvent} event */
  #up(event) {
    if (!this.#fingers.delete(event.pointerId)) return;
    const [press, tool, at] = [this.#press, this.tool, this.#place(event)];
    this.#release();
    const still = press && distance(at, press.from) <= 3 * DRAG_PIXELS;
    if (!still || !tool || press.drag || event.shiftKey || event.type !== "pointerup") return;
    const twice = press.held === this.#lastTap.held && event.timeStamp - this.#lastTap.at < DOUBLE_MS;
    this.#lastTap = { held: press.held, at: event.timeStamp };
    if (tool.tapsOnly) tool.put(press.held, press.from, {});
    else if (press.held < 0 || !tool.remove) tool.put(-1, press.from, {});
    else if (twice) {
      this.#lastTap.held = -1;
      tool.remove(press.held);
    }
  }

  #release() {
    if (this.#press?.drag) this.chart.stage.release();
    this.#press = null;
  }

  /** @param {Place} at */
  #within({ x, y }) {
    const { left, top, right, bottom } = /** @type {Projection} */ (this.chart.projection).frame;
    return { x: clamp(x, left, right), y: clamp(y, top, bottom) };
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const tool = this.tool;
    if (!tool?.keys || !this.chart.projection || event.ctrlKey || event.metaKey || event.altKey) return;
    const [way, chosen] = [ARROWS[event.key], tool.chosen?.()];
    if (way && chosen) {
      // A run of presses on one thing is one step to undo.
      const goesOn = this.#nudge.held === chosen.held && event.timeStamp - this.#nudge.at < 1000;
      this.#nudge = { held: chosen.held, at: event.timeStamp, drag: goesOn ? this.#nudge.drag : newDrag() };
      const pixels = event.shiftKey ? 30 : 6;
      tool.put(
        chosen.held,
        { x: chosen.at.x + pixels * way[0], y: chosen.at.y + pixels * way[1] },
        { whole: true, drag: this.#nudge.drag },
        way,
      );
    } else if (!tool.press?.(event.key.toLowerCase())) return;
    event.preventDefault();
    event.stopPropagation();
  }
}
