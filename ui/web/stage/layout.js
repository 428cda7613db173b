// Where the charts, the tabs and all that goes with them stand in each of the two views.

import { arrange, button, div, h, holdHeight, rebuild, write } from "../common/dom.js";
import { LiveSliders } from "../controls/slider.js";
import { StepSizeControl } from "../controls/step_size.js";
import { BlockList } from "./blocks.js";
import { Answer, Formulas } from "./equations.js";

const PRESSABLE = ".fs-area, input[type=range], button";

export class Layout {
  /** The row of main charts. */
  #views = div("fs-views");
  #warnings = h("p", { class: "fs-warning-text fs-warnings", "data-testid": "warnings", tabindex: 0 });
  #conditions = h("p", { class: "fs-conditions", "data-testid": "conditions", tabindex: 0 });
  #guess = h("p", { class: "fs-conditions fs-row", "data-testid": "guess" });
  #formulas = new Formulas();
  #tabs = h("nav", { class: "fs-tabs", "aria-label": "Details" });
  #parts = h("nav", { class: "fs-parts", "aria-label": "Explore" });

  /** @param {Stage} stage */
  constructor(stage) {
    const { scoreboard } = stage.status;
    this.stage = stage;
    this.anchor = new PressAnchor(stage.root);
    this.answer = new Answer(stage);
    this.first = new BlockList(stage, "fs-items fs-choices fs-first-choices");
    this.choices = new BlockList(stage, "fs-items fs-choices");
    this.sliders = new LiveSliders(stage);
    this.sliders.element.classList.add("fs-fit-sliders");
    this.stepSize = new StepSizeControl(stage);
    /** What stands beside the Descent view's tabs. */
    this.aside = div("fs-aside", this.stepSize.element);
    this.panel = new BlockList(stage, "fs-group fs-panel");
    const tabRow = div("fs-tab-row", this.#tabs, this.#parts);
    this.details = div("fs-details", tabRow, this.panel.element, scoreboard.element);
    const main = div(
      "fs-main",
      this.first.element,
      this.answer.element,
      this.#views,
      this.#warnings,
      this.#guess,
      this.#conditions,
      this.choices.element,
      this.sliders.element,
      scoreboard.bar,
      this.#formulas.element,
      this.aside,
    );
    this.element = div("fs-body", main, this.details);
  }

  /** @param {Show} show */
  update(show) {
    const { mode = "descent", fitSliders = [], choices = [], bestCurves = [] } = show;
    const { root, live, send, status } = this.stage;
    root.dataset.mode = mode;
    root.dataset.runners = String(show.runners.length);
    root.classList.toggle("fs-apart", Boolean(show.apart?.on));
    const ids = show.charts.map(({ id }) => id);
    this.#views.dataset.charts = String(ids.length);
    this.#views.classList.toggle("fs-network", ids.includes("network"));
    this.sliders.update(live ? fitSliders : []);
    this.#writeLine(this.#conditions, show.conditions);
    this.#writeLine(this.#warnings, show.warnings);
    this.#guess.hidden = !(live && show.guess);
    rebuild(this.#guess, show.guess, () => [
      h("span", {}, show.guess),
      button("Swap them", () => send({ type: "swap" })),
    ]);
    this.first.update([...choices.filter(({ type }) => type === "row"), ...bestCurves]);
    this.choices.update(choices.filter(({ type }) => type !== "row"));
    const charts = show.charts.map((spec) => this.stage.chartFor(spec));
    arrange(this.#views, charts);
    for (const part of [this.answer, this.#formulas, status, this.stepSize]) part.update(show);
    this.#showTabs(show);
  }

  /** A line that came or went during a drag would move the chart. @param {HTMLElement} line @param {string[]} sentences */
  #writeLine(line, sentences = []) {
    const { dragging } = this.stage;
    holdHeight(line, dragging);
    if (!dragging) line.hidden = !sentences.length;
    write(line, sentences.join(" ") || " "); // The style sheet hides a paragraph that is empty.
  }

  /** See ui/show/tabs. @param {Show} show */
  #showTabs({ details, runners, stepSize }) {
    const { tabs = [], parts = [], open = "none", blocks = [] } = details ?? {};
    const { root, send, status } = this.stage;
    root.dataset.panel = open;
    /** @param {string[]} tab */
    const tabButton = ([key, name]) =>
      button(name, () => send({ type: "set", values: { "view.panel": key, "view.pause": null } }), {
        "aria-expanded": String(key === open),
      });
    rebuild(this.#tabs, [tabs, open], () => tabs.map(tabButton));
    rebuild(this.#parts, [parts, open], () =>
      parts.some(([key]) => key === open) ? parts.map(tabButton) : [],
    );
    this.panel.update(blocks);
    // The run in words is the Outcome tab. Where a large race or another tab has that room, it stands under the sliders.
    const home = open === "none" && runners.length < (stepSize ? 3 : 2) ? this.details : this.aside;
    if (status.element.parentElement !== home) home.append(status.element);
  }
}

/** Nothing moves under a pointer that is down. Whatever comes, goes or scrolls around the thing that is pressed,
 * it keeps its size, and the stage is shifted so that it keeps its place. */
class PressAnchor {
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
