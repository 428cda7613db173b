// Where the stage's parts stand in each of its two views, and the switch between those.

import { button, h, rebuild, write } from "../common/dom.js";
import { Items } from "../controls/items.js";
import { LiveSliders } from "../controls/slider.js";
import { Answer } from "./equations.js";

const VIEWS = [
  ["fit", "Fit", "The best fit and its results"],
  ["descent", "Descent", "The way to it, step by step"],
];
const PRESSABLE = ".fs-area, input[type=range], button";

export class Layout {
  /** The row of main charts. */
  views = h("div", { class: "fs-views" });
  #warnings = h("p", { class: "fs-warning-text fs-warnings", "data-testid": "warnings", tabindex: 0 });
  #conditions = h("p", { class: "fs-conditions", "data-testid": "conditions", tabindex: 0 });
  #guess = h("p", { class: "fs-conditions fs-row", "data-testid": "guess" });

  /** @param {Stage} stage @param {HTMLElement[]} beneath What follows the charts in the Descent view. */
  constructor(stage, beneath) {
    this.stage = stage;
    this.steady = new Steady(stage.root);
    this.answer = new Answer(stage);
    this.first = new Items(stage);
    this.first.element.classList.add("fs-choices", "fs-first-choices");
    this.choices = new Items(stage);
    this.choices.element.classList.add("fs-choices");
    this.sliders = new LiveSliders(stage);
    this.sliders.element.classList.add("fs-fit-sliders");
    this.buttons = VIEWS.map(([value, name, title]) => {
      const onclick = () => stage.send({ type: "set", values: { "view.mode": value } });
      return h("button", { value, title, onclick }, name);
    });
    this.switch = h("div", { class: "fs-switch", role: "group", "aria-label": "View" }, ...this.buttons);
    stage.transport.switchSlot.append(this.switch);
    const main = h(
      "div",
      { class: "fs-main" },
      this.first.element,
      this.answer.element,
      this.views,
      this.#warnings,
      this.#guess,
      this.#conditions,
      this.choices.element,
      this.sliders.element,
      ...beneath,
    );
    this.element = h("div", { class: "fs-body" }, main, stage.details.element);
  }

  /** @param {Show} show */
  update(show) {
    const { mode = "descent", modes, fitSliders = [], conditions = [], warnings = [] } = show;
    const { root, live } = this.stage;
    root.dataset.mode = mode;
    const charts = show.charts.map(({ id }) => id);
    this.views.dataset.charts = String(charts.length);
    this.views.classList.toggle("fs-network", charts.includes("network"));
    this.switch.hidden = !(live && modes);
    for (const each of this.buttons) each.ariaPressed = String(each.value === mode);
    this.sliders.update(live ? fitSliders : []);
    // A line that came or went during a drag would move the chart.
    for (const [line, sentences] of new Map([
      [this.#conditions, conditions],
      [this.#warnings, warnings],
    ])) {
      line.style.height = this.stage.dragging ? line.style.height || `${line.offsetHeight}px` : "";
      if (!this.stage.dragging) line.hidden = !sentences.length;
      write(line, sentences.join(" "));
    }
    this.#guess.hidden = !(live && show.guess);
    rebuild(this.#guess, show.guess, () => [
      h("span", {}, show.guess),
      button("Swap them", () => this.stage.send({ type: "swap" })),
    ]);
    this.answer.update(show);
    const { choices = [], bestCurves = [] } = show;
    this.first.update([...choices.filter(({ type }) => type === "row"), ...bestCurves]);
    this.choices.update(choices.filter(({ type }) => type !== "row"));
  }
}

/** Nothing moves under a pointer that is down. Whatever comes, goes or scrolls around the thing that is pressed,
 * it keeps its size, and the stage is shifted so that it keeps its place. */
class Steady {
  /** @type {{element: HTMLElement, box: DOMRect, style: string} | null} */
  #held = null;
  #shift = { x: 0, y: 0 };
  #watcher = new MutationObserver(() => this.#restore());

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    root.addEventListener("pointerdown", (event) => this.#hold(event), { capture: true });
    // A finger that turns out to be scrolling is cancelled first, so scrolling is never undone.
    for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, () => this.#letGo());
    addEventListener("scroll", () => this.#restore(), { capture: true, passive: true });
  }

  /** @param {PointerEvent} event */
  #hold({ target, button }) {
    const element = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest(PRESSABLE));
    if (this.#held || button || !element || element.closest("dialog")) return;
    const box = element.getBoundingClientRect();
    this.#held = { element, box, style: element.style.cssText };
    Object.assign(element.style, { flex: "none", width: `${box.width}px`, height: `${box.height}px` });
    this.#watcher.observe(this.root, { subtree: true, childList: true, characterData: true });
  }

  #restore() {
    if (!this.#held?.element.isConnected) return;
    const [{ box }, now] = [this.#held, this.#held.element.getBoundingClientRect()];
    if (!now.width || Math.hypot(now.x - box.x, now.y - box.y) < 0.1) return;
    this.#shift = { x: this.#shift.x + box.x - now.x, y: this.#shift.y + box.y - now.y };
    this.root.style.translate = `${this.#shift.x}px ${this.#shift.y}px`;
  }

  #letGo() {
    if (!this.#held) return;
    this.#watcher.disconnect();
    this.#held.element.style.cssText = this.#held.style;
    this.root.style.translate = "";
    [this.#held, this.#shift] = [null, { x: 0, y: 0 }];
  }
}
