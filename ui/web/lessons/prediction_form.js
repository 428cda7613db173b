// The editor's fields for a prediction: its question, its choices, and which of them is right.

import { arrange, h, iconButton } from "../common/dom.js";
import { TextField } from "./fields.js";

const FEWEST_CHOICES = 2;

export class PredictionForm {
  /** What the fields hold, which can be ahead of the last reply. @type {Prediction} */
  #question = { prompt: "", choices: [], answer: 0 };
  #beat = 0;
  /** @type {ReturnType<PredictionForm["choiceRow"]>[]} */
  #rows = [];
  #choices = h("div", { class: "fs-row fs-choices", role: "radiogroup", "aria-label": "The right answer" });
  #add = iconButton("plus", "Add a choice", () => this.#change({ choices: [...this.#question.choices, ""] }));

  /** @param {import("../stage/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.prompt = new TextField(stage, "Question", (prompt, drag) => this.#change({ prompt }, drag), {
      class: "fs-grow",
      placeholder: "A question, asked before the text shows",
    });
    const remove = iconButton("close", "Remove the prediction", () =>
      stage.send({ type: "drop_question", beat: this.#beat }),
    );
    const asked = h("div", { class: "fs-row" }, h("strong", {}, "Predict"), this.prompt.element, remove);
    this.element = h("div", { class: "fs-group" }, asked, this.#choices);
  }

  /** @param {Partial<Prediction>} changes */
  #change(changes, drag = "") {
    this.#question = { ...this.#question, ...changes };
    this.stage.send({ type: "beat_question", beat: this.#beat, ...this.#question, drag });
  }

  /** @param {number} at */
  choiceRow(at) {
    const text = new TextField(this.stage, `Choice ${at + 1}`, (typed, drag) =>
      this.#change(
        { choices: this.#question.choices.map((old, place) => (place === at ? typed : old)) },
        drag,
      ),
    );
    const right = h("input", {
      type: "radio",
      name: "right answer",
      "aria-label": `Choice ${at + 1} is right`,
      title: "This is the right answer",
      onchange: () => this.#change({ answer: at }),
    });
    const remove = iconButton("minus", `Remove choice ${at + 1}`, () => {
      const { choices, answer } = this.#question;
      this.#change({
        choices: choices.filter((_, place) => place !== at),
        answer: answer < at ? answer : Math.max(answer - 1, 0),
      });
    });
    return { text, right, remove, element: h("span", { class: "fs-choice" }, right, text.element, remove) };
  }

  /** @param {DraftBeat} beat @param {Draft} draft */
  update({ at, question }, { longest, mostChoices }) {
    this.element.hidden = !question;
    if (!question) return;
    if (this.stage.idle || at !== this.#beat) this.#question = question;
    this.#beat = at;
    const { prompt, choices, answer } = this.#question;
    this.prompt.update(prompt, longest.prompt);
    const rows = choices.map((choice, place) => {
      this.#rows[place] ??= this.choiceRow(place);
      const { text, right, remove, element } = this.#rows[place];
      text.update(choice, longest.choice);
      right.checked = place === answer;
      remove.hidden = choices.length <= FEWEST_CHOICES;
      return element;
    });
    arrange(this.#choices, choices.length < mostChoices ? [...rows, this.#add] : rows);
  }
}
