// A race's runners, how each ends, and who wins.

import { swatch } from "../charts/canvas.js";
import { button, div, h, iconButton, rebuild, write } from "../common/dom.js";
import { grouped } from "../common/format.js";

/** How a run ends: foretold while the clock is on its way there, and stated once it has got there. */
export class Outcome {
  text = h("span");
  element = h("span", { class: "fs-verdict" }, this.text);

  /** @param {Runner} runner @param {number} step @param {string} before @param {string} after */
  draw({ steps, tone }, step, before, after) {
    const ended = step >= steps;
    write(this.text, ended ? after : before);
    // The style sheet keeps room for the other wording, so that nothing shifts at the last step.
    const state = { other: ended ? before : after, tone: ended ? tone : "ahead" };
    for (const [name, value] of Object.entries(state))
      if (this.element.dataset[name] !== value) this.element.dataset[name] = value;
  }
}

export class Scoreboard {
  /** @type {Outcome[]} */
  #outcomes = [];
  element = div("fs-scoreboard");
  /** Right under the charts: the race's buttons, and the key to small multiples. */
  bar = div("fs-race fs-row");

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {Runner} runner @param {number} at */
  #row({ name, steps, cost, distance, wins }, at) {
    const { send, theme, live, show } = this.stage;
    const choose = () =>
      live ? send({ type: "set", values: { "view.focus": at } }) : this.stage.refocus(at);
    const chosen = at === show.focus;
    const named = h(
      "button",
      { class: "fs-plain", name: `runner ${at}`, "aria-pressed": String(chosen), onclick: choose },
      swatch(theme, "runner+", at),
      `${at + 1}. ${name}`,
    );
    const drop = () => send({ type: "drop", runner: at, take: this.stage.show.take });
    return h(
      "tr",
      { class: chosen && "fs-focus" },
      h("th", { scope: "row" }, named),
      h(
        "td",
        { class: "fs-ending" },
        this.#outcomes[at].element,
        ...wins.map((prize) => h("strong", { class: "fs-winner" }, prize)),
      ),
      ...[grouped(steps), cost].map((text) => h("td", { class: "fs-tally" }, text)),
      h("td", { class: "fs-distance" }, distance),
      live && h("td", {}, iconButton("close", `Remove runner ${at + 1}`, drop)),
    );
  }

  /** @param {Show} show */
  update({ runners, focus, loss, apart }) {
    const { send, theme, live } = this.stage;
    this.element.hidden = this.bar.hidden = runners.length < 2;
    if (this.element.hidden || !loss) return;
    const flip = () => send({ type: "set", values: { "view.apart": !apart?.on } });
    rebuild(this.bar, apart, () => [
      h("span", { class: "fs-muted fs-grow" }, apart?.key),
      live && apart && button(apart.on ? "On one surface" : "Side by side", flip, { name: "apart" }),
      live && button("End race", () => send({ type: "alone" }), { title: "Keep only the chosen runner" }),
    ]);
    this.#outcomes = runners.map((_, at) => this.#outcomes[at] ?? new Outcome());
    const rows = runners.map(({ name, steps, cost, distance, wins }) => [name, steps, cost, distance, wins]);
    rebuild(this.element, [rows, loss.cost, loss.goal, focus, theme.key], () => {
      const head = h(
        "tr",
        {},
        ...["Runner", "Outcome", "Steps"].map((text) => h("th", { scope: "col" }, text)),
        h("th", { scope: "col", title: `In ${loss.cost}` }, "Cost"),
        h("th", { scope: "col", class: "fs-distance", title: `From the ${loss.goal}` }, "Distance"),
        live && h("td"),
      );
      const body = h("tbody", {}, ...runners.map((runner, at) => this.#row(runner, at)));
      return [h("table", { "aria-label": "Scoreboard" }, h("thead", {}, head), body)];
    });
  }

  /** @param {Show} show @param {number} step */
  draw({ runners }, step) {
    if (this.element.hidden) return;
    for (const [at, runner] of runners.entries())
      this.#outcomes[at].draw(runner, step, runner.prospect, runner.ending);
  }
}
