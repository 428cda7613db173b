// The run in words and numbers: the equation, the loss, the verdict and its cure, and the scoreboard.

import { swatch } from "../charts/marks.js";
import { coefficientsOf, weightsAt } from "../charts/predict.js";
import { button, h, iconButton, rebuild, write } from "../common/dom.js";
import { equationText, number } from "../common/format.js";

/** @param {Show} show @param {number} step */
export function equationAt({ equation, runners, focus }, step) {
  if (!equation) return "";
  const runner = runners[focus];
  // A run that has arrived differs from the exact fit only by the tolerance, which would show as noise.
  const arrived = runner.exact && step >= runner.steps && equation.exact;
  return equationText(equation, arrived || coefficientsOf(equation, weightsAt(runner, step)));
}

export class Status {
  #equation = h("p", { class: "fs-equation", "data-testid": "equation", tabindex: 0 });
  #loss = h("span", { "data-testid": "loss" });
  #exact = h("span", { "data-testid": "exact" });
  #verdict = h("p", { class: "fs-verdict", role: "status", "data-testid": "verdict" });
  #advice = h("div", { class: "fs-advice" });
  #remarks = h("div", { class: "fs-remarks" });
  #account = h("p", { class: "fs-unseen" });
  #shownStep = -1;
  scoreboard = h("div", { class: "fs-scoreboard" });

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const figures = h("p", { class: "fs-figures", tabindex: 0 }, this.#loss, this.#exact);
    this.element = h(
      "section",
      { class: "fs-card fs-status" },
      this.#equation,
      figures,
      this.#verdict,
      this.#advice,
      this.#remarks,
      this.#account,
    );
  }

  /** @param {Show} show */
  update(show) {
    const { equation, advice, runners, focus } = show;
    const runner = runners[focus];
    this.#shownStep = -1;
    this.element.hidden = !runner;
    this.scoreboard.hidden = runners.length < 2;
    if (!runner || !equation) return;
    const best = equation.exact && equationText(equation, equation.exact);
    const exact =
      best && (equation.named ? `Best found: ${best.slice(equation.left.length + 6)}` : `Exact fit: ${best}`);
    this.#equation.classList.toggle("fs-long", equation.terms.length > 4 || Boolean(equation.named));
    write(this.#exact, exact ?? "");
    this.#verdict.dataset.outcome = runner.outcome;
    write(this.#verdict, runners.length > 1 ? `${runner.name}. ${runner.verdict}` : runner.verdict);
    rebuild(this.#advice, advice, () =>
      advice
        ? [
            advice.sentence,
            button(advice.button, () => this.stage.send({ type: "cure", take: this.stage.show.take })),
          ]
        : [],
    );
    const remarks = [equation.legend, ...show.remarks].filter(Boolean);
    rebuild(this.#remarks, remarks, () => remarks.map((remark) => h("p", {}, remark)));
    const ends = [0, runner.steps].map(
      (step) =>
        `${equationAt(show, step)}, with ${show.loss?.name.toLowerCase()} ${number(runner.losses[step], 4)}`,
    );
    write(
      this.#account,
      `${runner.name} starts from ${ends[0]}. After ${runner.steps} steps it is at ${ends[1]}.`,
    );
    if (runners.length > 1) this.#updateScoreboard(show);
  }

  /** @param {Show} show */
  #updateScoreboard({ runners, focus, loss }) {
    const { send, theme, live } = this.stage;
    const rows = runners.map(({ name, outcome, steps, cost, distance }) => [
      name,
      outcome,
      steps.toLocaleString("en"),
      cost,
      distance,
    ]);
    const heads = [
      "Runner",
      "Verdict",
      "Steps",
      loss?.name === "Loss" ? "Cost (passes over the data)" : "Cost (evaluations)",
      `Distance from the ${loss?.goal}`,
    ];
    /** @param {string[]} cells @param {number} at */
    const row = ([name, outcome, ...figures], at) => {
      const choose = () =>
        live ? send({ type: "set", values: { "view.focus": at } }) : this.stage.refocus(at);
      const named = h(
        "button",
        {
          type: "button",
          class: "fs-plain",
          name: `runner ${at}`,
          "aria-pressed": String(at === focus),
          onclick: choose,
        },
        swatch(theme, "runner+", at),
        `${at + 1}. ${name}`,
      );
      const remove =
        live &&
        h(
          "td",
          {},
          iconButton("close", `Remove runner ${at + 1}`, () =>
            send({ type: "drop", runner: at, take: this.stage.show.take }),
          ),
        );
      const verdict = h("td", { class: "fs-verdict", "data-outcome": outcome }, outcome);
      return h(
        "tr",
        { class: at === focus && "fs-focus" },
        h("th", { scope: "row" }, named),
        verdict,
        ...figures.map((text) => h("td", {}, text)),
        remove,
      );
    };
    rebuild(this.scoreboard, [rows, heads, focus, theme.key], () => {
      const end =
        live &&
        h(
          "th",
          { scope: "col" },
          button("End race", () => send({ type: "alone" }), { title: "Keep only the chosen runner" }),
        );
      const head = h("tr", {}, ...heads.map((text) => h("th", { scope: "col" }, text)), end);
      return [
        h("table", { "aria-label": "Scoreboard" }, h("thead", {}, head), h("tbody", {}, ...rows.map(row))),
      ];
    });
  }

  /** @param {Show} show @param {number} step */
  draw(show, step) {
    const [runner, loss] = [show.runners[show.focus], show.loss];
    if (step === this.#shownStep || !runner || !loss) return;
    this.#shownStep = step;
    write(this.#equation, equationAt(show, step));
    const now = runner.losses[Math.min(step, runner.steps)];
    write(
      this.#loss,
      `${loss.name} ${number(now, 6)}${loss.best === null ? "" : ` · ${loss.goal} ${number(loss.best, 6)}`}`,
    );
  }
}
