// How a run ends: foretold while the clock is on its way there, and stated once it has got there.

import { h, write } from "../common/dom.js";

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
