// The curves that suit the points best: see ui/show/suggestions.py.

import { button, h, iconButton, rebuild } from "../common/dom.js";
import { cardFor } from "./controls.js";

const BEST = 3;

export class Suggestions {
  #said = h("div", { class: "fs-row" });
  #best = h("div", { class: "fs-gallery" });
  #rest = h("div", { class: "fs-items" });
  #fold = h("details", { class: "fs-fold" }, h("summary", {}, "The whole ranking"), this.#rest);
  element = h(
    "section",
    { class: "fs-suggestions", "aria-label": "Best curves", "data-testid": "suggestions" },
    this.#said,
    this.#best,
    this.#fold,
  );

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {Spec} block */
  update({ state, verdict, cards, notes, whole }) {
    const { stage } = this;
    const rank = () => stage.send({ type: "rank" });
    /** @param {Spec} card */
    const drawn = (card) =>
      cardFor(card, (gesture) => {
        if (whole) stage.send({ type: "dialog", name: "" });
        stage.send(gesture);
      });
    const hide = () => stage.send({ type: "set", values: { "view.suggest": false } });
    this.element.dataset.state = state;
    this.#fold.hidden = !whole;
    rebuild(this.#said, [verdict, state], () => [
      h("p", { class: "fs-grow", role: "status" }, verdict),
      state === "outdated" && button("Rank again", rank, { class: "fs-link" }),
      !whole && iconButton("close", "Hide the best curves", hide),
    ]);
    /** @type {Spec[]} */
    const best = cards.slice(0, BEST).filter((/** @type {Spec} */ { badge }) => badge);
    rebuild(this.#best, [best, state === "wanted"], () =>
      state === "wanted" ? Array.from({ length: BEST }, () => h("i")) : best.map(drawn),
    );
    rebuild(this.#rest, [whole && cards, notes], () => [
      h("p", { class: "fs-muted" }, notes),
      whole && h("div", { class: "fs-gallery" }, ...cards.slice(best.length).map(drawn)),
    ]);
    // Only once this reply is on show, so that no picture waits for the ranking.
    if (state === "wanted") queueMicrotask(() => stage.idle && !stage.dragging && rank());
  }
}
