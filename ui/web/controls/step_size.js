// The run's sliders: the step size, with this data's best step and stability limit marked on it, and the rest.

import { swatch } from "../charts/canvas.js";
import { clamp } from "../charts/pixels.js";
import { button, div, h, rebuild } from "../common/dom.js";
import { LiveSliders, Slider } from "./slider.js";

const FIELD = "runner.step_size";

export class StepSizeControl {
  #marks = div("fs-marks");
  #buttons = div("fs-row");
  #regime = h("span", { class: "fs-muted fs-regime" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.slider = new Slider(stage, "Step size", true, (text) => ({ type: "typed", field: FIELD, text }));
    this.title = h("h2", {}, "Step size");
    const header = div("fs-row", this.title, this.slider.box, this.#regime, this.#buttons);
    this.step = h("div", { class: "fs-step", "data-field": FIELD }, header, this.slider.range, this.#marks);
    this.others = new LiveSliders(stage);
    this.element = h("section", { class: "fs-step-size" }, this.step, this.others.element);
  }

  /** The button goes, so it hands on the focus. On a phone the race would begin out of sight. */
  #race() {
    this.stage.send({ type: "ladder" });
    this.slider.range.focus({ preventScroll: true });
    if (this.stage.root.getBoundingClientRect().top < 0) this.stage.root.scrollIntoView();
  }

  /** @param {Show} show */
  update({ stepSize, sliders = [], runners, focus, apart }) {
    this.others.update(sliders);
    if (!this.stage.dragging) {
      this.element.hidden = !stepSize && !sliders.length;
      this.step.hidden = !stepSize;
    }
    if (!stepSize) return;
    const { send, theme } = this.stage;
    this.slider.box.required = stepSize.unaided; // A blank would ask for the automatic step.
    this.title.title = stepSize.help;
    this.slider.update(stepSize, stepSize.automatic ? 3 : 12);
    rebuild(this.#regime, [stepSize.regime, focus, runners.length, theme.key], () => [
      runners.length > 1 && swatch(theme, "runner+", focus),
      stepSize.regime,
    ]);
    this.#buttons.hidden = Boolean(apart?.on); // The race has buttons of its own, right above.
    rebuild(this.#buttons, [stepSize.automatic, stepSize.unaided], () => [
      !stepSize.automatic &&
        !stepSize.unaided &&
        button("Auto", () => send({ type: "set", values: { [FIELD]: null } }), {
          title: "Let the optimizer choose a step that suits the data",
        }),
      !stepSize.unaided &&
        button("Race 5 sizes", () => this.#race(), {
          title: "From a crawl to divergence, side by side",
        }),
    ]);
    const shares = stepSize.marks.map(({ at }) => clamp(this.slider.shareOf(at), 0, 1));
    rebuild(this.#marks, [stepSize.marks, shares], () =>
      stepSize.marks.map(({ name, at, text }, place) =>
        button(`${name} ${text}`, () => send({ type: "set", values: { [FIELD]: at } }), {
          class: `fs-mark fs-mark-${name}`,
          style: `--share: ${shares[place]}`,
          title: name === "best" ? "The step that converges fastest" : "Any larger step diverges",
        }),
      ),
    );
  }
}
