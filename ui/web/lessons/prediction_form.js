// The editor's fields for a prediction: its question, its choices, and which of them is right.

import { arrange, div, h, iconButton, once } from "../common/dom.js";
import { TextField } from "./fields.js";

const FEWEST_CHOICES = 2;

export class PredictionForm {
  /** @type {Prediction} */
  #question = { prompt: "", choices: [], answer: null };
  /** @type {ReturnType<PredictionForm["choiceRow"]>[]} */
  #rows = [];
  #choices = h("div", { class: "fs-row", role: "radiogroup", "aria-label": "The right answer" });
  #add = iconButton("plus", "Add a choice", () => this.#change({ choices: [...this.#question.choices, ""] }));

  /** @param {Stage} stage
   * @param {(question: Prediction | null, drag?: string) => void} onChange */
  constructor(stage, onChange) {
    this.stage = stage;
    this.onChange = onChange;
    this.prompt = new TextField(stage, "Question", (prompt, drag) => this.#change({ prompt }, drag), {
      class: "fs-grow",
      placeholder: "A question, asked before the text shows",
    });
    const remove = iconButton("close", "Remove the prediction", () => onChange(null));
    const asked = div("fs-row", h("strong", {}, "Predict"), this.prompt.element, remove);
    this.element = div("fs-group", asked, this.#choices);
  }

  /** @param {Partial<Prediction>} changes */
  #change(changes, drag = "") {
    this.onChange({ ...this.#question, ...changes }, drag);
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
    const remove = iconButton(
      "minus",
      `Remove choice ${at + 1}`,
      once(() => {
        const { choices, answer } = this.#question;
        this.#change({
          choices: choices.filter((_, place) => place !== at),
          answer: answer === null || answer === at ? null : answer - Number(answer > at),
        });
      }),
    );
    return { text, right, remove, element: h("span", { class: "fs-offered" }, right, text.element, remove) };
  }

  /** @param {Prediction | null} question @param {Draft} draft */
  update(question, { longest, mostChoices }) {
    this.element.hidden = !question;
    if (!question) return;
    this.#question = question;
    const { prompt, choices, answer } = this.#question;
    this.prompt.update(prompt, longest.prompt, true);
    const rows = choices.map((choice, place) => {
      this.#rows[place] ??= this.choiceRow(place);
      const { text, right, remove, element } = this.#rows[place];
      text.update(choice, longest.choice, true);
      right.checked = place === answer;
      remove.hidden = choices.length <= FEWEST_CHOICES;
      return element;
    });
    arrange(this.#choices, choices.length < mostChoices ? [...rows, this.#add] : rows);
  }
}
