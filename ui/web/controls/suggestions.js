// The curves that suit the points best: see ui/show/suggestions.py.

import { button, div, h, iconButton, rebuild, region } from "../common/dom.js";
import { cardFor } from "./controls.js";

const BEST = 3;

export class Suggestions {
  #verdict = div("fs-row");
  #best = div("fs-gallery");
  #rest = div("fs-items");
  #fold = h("details", { class: "fs-fold" }, h("summary", {}, "The whole ranking"), this.#rest);
  element = region("fs-suggestions", "Best curves", "suggestions");

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.element.append(this.#verdict, this.#best, this.#fold);
  }

  /** @param {Spec} block */
  update({ state, verdict, cards, notes, whole }) {
    const { stage } = this;
    const rank = () => stage.send({ type: "rank" });
    const drawn = (/** @type {Spec} */ card) => cardFor(card, stage);
    const hide = () => stage.send({ type: "set", values: { "view.suggest": false } });
    this.element.dataset.state = state;
    this.#fold.hidden = !whole;
    rebuild(this.#verdict, [verdict, state], () => [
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
      whole && div("fs-gallery", ...cards.slice(best.length).map(drawn)),
    ]);
    // Only once this reply is on show, so that no picture waits for the ranking.
    if (state === "wanted") queueMicrotask(() => stage.idle && !stage.dragging && rank());
  }
}
