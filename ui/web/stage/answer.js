// The Fit view's headline: the best fit's equation, or why there is none.

import { h, rebuild } from "../common/dom.js";
import { typeset } from "../common/mathml.js";
import { faultOf } from "./banner.js";
import { writeTerms } from "./terms.js";

export class Answer {
  element = h("section", {
    class: "fs-answer",
    "aria-label": "Best fit",
    "data-testid": "answer",
    tabindex: 0,
  });

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {Show} show */
  update(show) {
    const { mode, answer, fault, readings } = show;
    this.element.hidden = mode !== "fit";
    this.element.style.setProperty("--fs-letters", String(answer?.equation.length || 1));
    rebuild(this.element, [mode, answer, fault, readings], () => [
      mode === "fit" &&
        fault &&
        h("p", { class: "fs-no-answer", role: "alert" }, ...faultOf(show, this.stage)),
      answer && headline(answer),
    ]);
  }
}

/** @param {NonNullable<Show["answer"]>} answer */
function headline({ equation, math, legend, doubt, figure }) {
  const written = h("strong", { "data-testid": "best-fit" }, math && typeset(math));
  return h(
    "p",
    {},
    math ? written : writeTerms(written, equation),
    legend && h("span", { class: math && figure && "fs-values" }, legend),
    doubt && h("span", {}, doubt),
    figure && h("span", { class: "fs-score" }, figure),
  );
}
