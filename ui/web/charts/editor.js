// Pointer, touch and keyboard on a chart. What a gesture means is up to the chart's tool.

import { newDrag } from "../hosts/courier.js";
import { isInside } from "./marks.js";
import { TOOLS } from "./tools.js";

const DRAG_PIXELS = 4;
const DOUBLE_MS = 400;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Editor {
  /** @type {import("./tools.js").Tool | null} */
  #tool = null;
  #toolName = "";
  /** @type {{from: Place, held: number, drag: string, pan: boolean} | null} */
  #press = null;
  #lastTap = { held: -1, at: 0 };
  #nudge = { held: -1, at: 0, drag: "" };
  /** @type {Map<number, Place>} */
  #fingers = new Map();

  /** @param {import("./chart.js").Chart} chart */
  constructor(chart) {
    this.chart = chart;
    const { area } = chart;
    area.addEventListener("pointerdown", (event) => this.#down(event));
    area.addEventListener("pointermove", (event) => this.#move(event));
    area.addEventListener("pointerup", (event) => this.#up(event));
    area.addEventListener("pointercancel", (event) => this.#up(event));
    area.addEventListener("keydown", (event) => this.#key(event));
    area.addEventListener("focus", () => chart.stage.wake());
    area.addEventListener("blur", () => chart.stage.wake());
    area.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // A finger on empty space scrolls the page; one on a point or the start drags it, and two zoom.
    area.addEventListener(
      "touchstart",
      (event) => (event.touches.length > 1 || (this.#press?.held ?? -1) >= 0) && event.preventDefault(),
      { passive: false },
    );
    area.addEventListener("contextmenu", (event) => {
      const held = this.#tool?.find(this.#place(event), 12) ?? -1;
      if (held < 0 || !this.#tool?.remove) return;
      event.preventDefault();
      this.#press = null;
      this.#tool.remove(held);
    });
  }

  update() {
    const { area, spec, stage } = this.chart;
    const name = stage.live ? (spec.gesture?.type ?? "") : "";
    if (name !== this.#toolName) this.#tool = name ? new TOOLS[name](this.chart) : null;
    this.#toolName = name;
    this.#tool?.update?.();
    const axes = Object.values(spec.layout.scene ?? spec.layout).map((axis) =>
      axis.title.text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"),
    );
    area.setAttribute("role", this.#tool?.keys ? "application" : "img");
    area.setAttribute(
      "aria-label",
      `${spec.title}: ${axes.reverse().join(" against ")}. ${this.#tool?.keys ?? ""}`,
    );
    if (this.#tool?.keys) area.tabIndex = 0;
    else area.removeAttribute("tabindex");
    area.dataset.tool = this.chart.solid ? "turn" : name;
  }

  /** The chart's layers, with any edit that Python has not answered yet. */
  get layers() {
    return this.#tool?.shown?.(this.chart.spec.layers) ?? this.chart.spec.layers;
  }

  /** @param {Canvas} canvas */
  draw(canvas) {
    if (this.chart.area.matches(":focus-visible")) this.#tool?.drawSelection?.(canvas);
  }

  /** @param {MouseEvent} event */
  #place(event) {
    const box = this.chart.area.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const [at, frame] = [this.#place(event), this.chart.projection?.frame];
    if (event.button !== 0 || this.chart.solid || !frame) return;
    const held = this.#tool?.find(at, event.pointerType === "touch" ? 24 : 11) ?? -1;
    if (held < 0 && !isInside(frame, at)) return;
    this.chart.area.setPointerCapture(event.pointerId);
    this.#fingers.set(event.pointerId, at);
    if (this.#fingers.size === 1)
      this.#press = { from: at, held, drag: "", pan: event.shiftKey || !this.#tool };
    else this.#release();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [at, press, tool] = [this.#place(event), this.#press, this.#tool];
    const before = this.#fingers.get(event.pointerId);
    if (!before) {
      this.chart.area.classList.toggle("fs-over", (tool?.find(at, 11) ?? -1) >= 0);
      return;
    }
    this.#fingers.set(event.pointerId, at);
    const other = [...this.#fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      this.chart.zoom(
        Math.hypot(before.x - other.x, before.y - other.y) / Math.hypot(at.x - other.x, at.y - other.y),
        other,
      );
    } else if (press?.pan) {
      if (event.shiftKey) this.chart.pan(at.x - before.x, at.y - before.y);
    } else if (
      press &&
      tool &&
      (press.drag || Math.hypot(at.x - press.from.x, at.y - press.from.y) > DRAG_PIXELS)
    ) {
      if (event.pointerType === "touch" && press.held < 0) return; // This is the page being scrolled.
      press.drag ||= newDrag();
      this.chart.stage.dragging = true;
      press.held = tool.put(press.held, this.#within(at), { drag: press.drag, dragging: true, whole: true });
    }
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const [press, tool, at] = [this.#press, this.#tool, this.#place(event)];
    this.#fingers.delete(event.pointerId);
    this.#release();
    const still = press && Math.hypot(at.x - press.from.x, at.y - press.from.y) <= 3 * DRAG_PIXELS;
    if (!still || !tool || press.drag || press.pan || event.type !== "pointerup") return;
    const twice = press.held === this.#lastTap.held && event.timeStamp - this.#lastTap.at < DOUBLE_MS;
    this.#lastTap = { held: press.held, at: event.timeStamp };
    if (press.held < 0 || !tool.remove) tool.put(-1, press.from, {});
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
    return { x: Math.min(Math.max(x, left), right), y: Math.min(Math.max(y, top), bottom) };
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.chart.zoom(Math.exp(Math.min(Math.max(event.deltaY, -60), 60) / 200), this.#place(event));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const tool = this.#tool;
    if (!tool?.keys || event.ctrlKey || event.metaKey || event.altKey) return;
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
