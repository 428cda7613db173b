// Where the stage's parts stand in each of its two views, and the switch between those.

import { button, h, rebuild, write } from "../common/dom.js";
import { Items } from "../controls/items.js";
import { LiveSliders } from "../controls/live_sliders.js";
import { Answer } from "./answer.js";
import { Steady } from "./steady.js";

const VIEWS = [
  ["fit", "Fit", "The best fit and its results"],
  ["descent", "Descent", "The way to it, step by step"],
];

export class Layout {
  /** The row of main charts. */
  views = h("div", { class: "fs-views" });
  #warnings = h("p", { class: "fs-warning-text fs-warnings", "data-testid": "warnings", tabindex: 0 });
  #conditions = h("p", { class: "fs-conditions", "data-testid": "conditions", tabindex: 0 });
  #guess = h("p", { class: "fs-conditions fs-row", "data-testid": "guess" });

  /** @param {import("./stage.js").Stage} stage @param {HTMLElement[]} beneath What follows the charts in the Descent view. */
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
      return h("button", { type: "button", value, title, onclick }, name);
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
