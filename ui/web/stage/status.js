// The run in words and numbers: its equation beside the best fit's, its outcome, and any cure.

import { coefficientsOf, weightsAt } from "../charts/predict.js";
import { button, div, h, holdHeight, rebuild, write } from "../common/dom.js";
import { equationText, grouped, number, parametersText } from "../common/format.js";
import { placeAmong } from "./clock.js";
import { writeTerms } from "./equations.js";
import { Outcome, Scoreboard } from "./scoreboard.js";

/** An equation with more terms than this is shortened, until the reader asks for all. */
const MOST_TERMS = 4;
/** Only a whole equation needs the digits to redraw its curve. */
const SHORT_DIGITS = 5;

/** @param {Show} show @param {Equation} equation @param {number} step */
function coefficientsAt({ runners, focus }, equation, step) {
  const runner = runners[focus];
  // A run that has arrived differs from the best fit only by the tolerance, which would show as noise.
  const arrived = runner.exact && step >= runner.steps && equation.exact;
  return arrived || coefficientsOf(equation, weightsAt(runner, step));
}

/** What a network shows in place of an equation. @param {NonNullable<Runner["scores"]>} scores @param {number} step */
function scoresAt({ steps, classes, training, test }, step) {
  const at = Math.floor(placeAmong(steps, step));
  /** @param {Float32Array} values */
  const text = (values) =>
    classes ? `${Math.floor(1000 * values[at] + 1e-3) / 10}%` : number(values[at], 3);
  const tested = test ? `, ${text(test)} in the test` : "";
  const when = steps[at] < Math.min(step, steps[steps.length - 1]) ? ` (step ${steps[at]})` : "";
  return `${classes ? `${text(training)} right` : `RMSE ${text(training)}`} in training${tested}${when}`;
}

/** @param {Show} show @param {number} step */
export function equationAt(show, step) {
  const { scores } = show.runners[show.focus];
  if (scores) return scoresAt(scores, step);
  return show.equation ? equationText(show.equation, coefficientsAt(show, show.equation, step)) : "";
}

/** A formula's own text stands above, so only its parameters are named here.
 * @param {Equation} equation @param {ArrayLike<number>} values @param {number} count How many terms to write. */
function shortened(equation, values, count) {
  const cut = equation.terms.length > count;
  const short = {
    ...equation,
    terms: equation.terms.slice(0, count),
    digits: cut ? SHORT_DIGITS : equation.digits,
  };
  if (equation.named) return parametersText(short, values) + (cut ? ", …" : "");
  return equationText(short, values) + (cut ? " + …" : "");
}

export class Status {
  #formula = h("p", { class: "fs-formula" });
  #when = h("span", { class: "fs-label fs-now" });
  #equation = h("span", { class: "fs-equation", "data-testid": "equation" });
  #loss = h("span", { class: "fs-loss", "data-testid": "loss" });
  #now = h("p", {}, this.#equation, this.#loss);
  #bestName = h("span", { class: "fs-label" });
  #best = h("span", { "data-testid": "exact" });
  #lowest = h("span", { class: "fs-loss", "data-testid": "lowest" });
  #more = button("", () => this.#toggleTerms(), { class: "fs-link fs-more", name: "terms" });
  #outcome = new Outcome();
  #advice = div("fs-advice");
  #remarks = div("fs-remarks");
  #spoken = h("p", { class: "fs-unseen" });
  #shownStep = -1;
  #allTerms = false;
  #terms = MOST_TERMS;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.scoreboard = new Scoreboard(stage);
    this.#outcome.text.role = "status";
    this.#outcome.text.dataset.testid = "verdict";
    // An equation that wraps at one step keeps its second line, so that nothing jumps as it plays.
    new ResizeObserver(([{ contentRect }]) => {
      this.#now.style.minHeight = `${contentRect.height}px`;
    }).observe(this.#now);
    this.element = h(
      "section",
      { class: "fs-status" },
      div("fs-outcome", this.#outcome.element, this.#advice),
      this.#formula,
      div("fs-status-row", this.#when, this.#now),
      div("fs-status-row fs-best", this.#bestName, h("p", {}, this.#best, this.#more, this.#lowest)),
      this.#remarks,
      this.#spoken,
    );
  }

  #toggleTerms() {
    this.#allTerms = !this.#allTerms;
    this.stage.layOut();
  }

  /** @param {Show} show */
  update(show) {
    const { equation, advice, runners, focus, loss } = show;
    const { element, stage } = this;
    const runner = runners[focus];
    this.#shownStep = -1;
    this.#now.style.minHeight = "";
    // Its words come and go during a drag, which must not move what is being dragged.
    holdHeight(element, stage.dragging);
    element.hidden = !runner;
    this.scoreboard.update(show);
    if (!runner || !equation || !loss) return;
    const { terms, exact, named, digits } = equation;
    const fewest = terms.length > MOST_TERMS || digits > 8 ? MOST_TERMS - 1 : MOST_TERMS;
    this.#terms = this.#allTerms ? terms.length : fewest;
    this.#more.hidden = terms.length <= fewest;
    write(this.#more, this.#allTerms ? "fewer" : `all ${terms.length}`);
    element.classList.toggle("fs-long", terms.length > 2);
    this.#formula.hidden = !named;
    write(this.#formula, equation.left);
    write(this.#bestName, loss.bestName);
    writeTerms(this.#best, exact ? shortened(equation, exact, this.#terms) : loss.noBest);
    write(this.#lowest, loss.best === null ? "" : `${loss.name} ${number(loss.best, 6)}`);
    const cure = () => stage.send({ type: "cure", take: stage.show.take });
    rebuild(this.#advice, advice, () => [advice?.sentence, advice?.button && button(advice.button, cure)]);
    const remarks = [equation.legend, ...show.remarks].filter(Boolean);
    rebuild(this.#remarks, remarks, () => remarks.map((remark) => h("p", {}, remark)));
    const [from, to] = [0, runner.steps].map(
      (step) => `${equationAt(show, step)}, with ${loss.name} ${number(runner.losses[step], 4)}`,
    );
    write(this.#spoken, `${runner.name} starts from ${from}. After ${runner.steps} steps it is at ${to}.`);
  }

  /** @param {Show} show @param {number} step */
  draw(show, step) {
    const { equation, loss, runners, focus } = show;
    const runner = runners[focus];
    if (step === this.#shownStep || !runner || !equation || !loss) return;
    this.#shownStep = step;
    const reached = Math.min(step, runner.steps);
    write(this.#when, `At step ${grouped(reached)}`);
    const scores = runner.scores && scoresAt(runner.scores, step);
    writeTerms(
      this.#equation,
      scores ?? shortened(equation, coefficientsAt(show, equation, step), this.#terms),
    );
    write(this.#loss, `${loss.name} ${number(runner.losses[reached], 6)}`);
    const name = runners.length > 1 ? `${runner.name}. ` : "";
    this.#outcome.draw(runner, step, name + runner.forecast, name + runner.verdict);
    this.scoreboard.draw(show, step);
  }
}
