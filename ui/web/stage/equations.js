// Equations on the page: typeset from the trees that ui/show/typeset.py makes, or as text that breaks between terms.

import { h, rebuild, region, write } from "../common/dom.js";
import { faultOf } from "./banner.js";

const MATHML = "http://www.w3.org/1998/Math/MathML";

/** @param {MathTree} tree @returns {Element} */
function mathElement([tag, ...parts]) {
  const element = document.createElementNS(MATHML, tag);
  element.append(...parts.map((part) => (typeof part === "string" ? part : mathElement(part))));
  // A bracket grows only around a fraction or a sum. Around a mere index, it would double the line's height.
  if (!element.querySelector("mfrac, munder"))
    for (const sign of element.querySelectorAll(":scope > mo")) sign.setAttribute("stretchy", "false");
  return element;
}

/** @param {MathTree} tree */
export function typeset(tree) {
  const math = mathElement(["math", tree]);
  math.setAttribute("displaystyle", "true");
  return math;
}

/** Lines break between its terms. It keeps the elements that it can, since a run rewrites it many times a second.
 * @param {HTMLElement} element @param {string} equation */
export function writeTerms(element, equation) {
  const terms = equation.split(/ (?=[+−] )/);
  if (element.childElementCount !== terms.length)
    element.replaceChildren(...terms.flatMap(() => [" ", h("span", { class: "fs-term" })]).slice(1));
  for (const [at, term] of terms.entries()) write(/** @type {HTMLElement} */ (element.children[at]), term);
  return element;
}

/** The model, the loss, its gradient and the update rule. */
export class Formulas {
  element = region("fs-formulas", "Formulas", "formulas", 0);

  /** @param {Pick<Show, "formulas">} holder The show, or a block of a tab. */
  update({ formulas }) {
    this.element.hidden = !formulas;
    rebuild(this.element, formulas, () =>
      (formulas ?? []).map(({ title, lines }) =>
        h("div", {}, h("small", {}, title), h("div", {}, ...lines.map(typeset))),
      ),
    );
  }
}

/** The Fit view's headline: the best fit's equation, or why there is none. */
export class Answer {
  element = region("fs-answer", "Best fit", "answer", 0);

  /** @param {Stage} stage */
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
