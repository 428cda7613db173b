// The editor's fields for one beat.

import { button, div, h, iconButton, once, write } from "../common/dom.js";
import { Picker, TextField } from "./fields.js";
import { PredictionForm } from "./prediction_form.js";

const FIRST_GOAL = "10";
const LONGEST_GOAL = 6;
const NEW_PREDICTION = { prompt: "", choices: ["", ""], answer: null };

/** @type {BeatFields} */
export const NEW_BEAT = {
  id: 0,
  text: "",
  question: null,
  about: "",
  goal: null,
  mayChange: "step",
  descends: false,
};

export class BeatForm {
  /** @type {BeatFields} */
  #beat = NEW_BEAT;
  #filled = h("p", { class: "fs-muted fs-words", "data-testid": "filled" });
  #faults = h("p", { class: "fs-draft-faults", role: "status" });
  #check = h("p", { class: "fs-muted fs-grow", role: "status" });
  #addPrediction = button("Add a prediction", () => this.#setQuestion(NEW_PREDICTION));
  #addChallenge = button("Add a challenge", () => this.#setChallenge(FIRST_GOAL));
  #retake = button(
    "Use the scene on show",
    () => this.stage.send({ type: "retake_beat", id: this.#beat.id, pause: this.stage.pausedStep }),
    { title: "The scene on show is no longer this beat's. This puts it in the beat's place" },
  );
  #earlier = iconButton("back", "Move the beat earlier", () => this.editor.move(-1));
  #later = iconButton("forward", "Move the beat later", () => this.editor.move(1));

  /** @param {Stage} stage @param {import("./editor.js").LessonEditor} editor */
  constructor(stage, editor) {
    this.stage = stage;
    this.editor = editor;
    this.text = new TextField(
      stage,
      "Text of the beat",
      (text, drag) => editor.revise({ text }, { type: "beat_text", id: this.#beat.id, text, drag }),
      { rows: 2, placeholder: "Two or three sentences about this scene" },
    );
    this.placeholder = new Picker("Quote the run", (placeholder) => this.text.insert(placeholder));
    this.about = new Picker("First on a phone", (about) =>
      editor.revise(
        { about },
        { type: "beat_about", id: this.#beat.id, parts: about.split(" ").filter(Boolean) },
      ),
    );
    this.prediction = new PredictionForm(stage, (question, drag) => this.#setQuestion(question, drag));
    this.goal = h("input", { type: "text", inputmode: "numeric", size: 4, maxlength: LONGEST_GOAL });
    this.goal.onchange = () => this.#setChallenge(this.goal.value);
    this.mayChange = new Picker("May change", () => this.#setChallenge(this.goal.value));
    this.challenge = div(
      "fs-row",
      h("strong", {}, "Challenge"),
      h("label", {}, "Steps allowed", this.goal),
      h("label", {}, "May change", this.mayChange.element),
      this.#check,
      iconButton("close", "Remove the challenge", () => this.#setChallenge("")),
    );
    const remove = once(() => editor.remove());
    const tools = div(
      "fs-row",
      ...[this.placeholder.element, this.#addPrediction, this.#addChallenge, this.about.element],
      h("span", { class: "fs-grow" }),
      ...[this.#retake, this.#earlier, this.#later],
      button("Remove", remove, { title: "Remove this beat" }),
    );
    const words = div("fs-beat-words", this.text.element, this.prediction.element);
    this.element = div("fs-group", words, this.#filled, this.#faults, tools, this.challenge);
  }

  /** @param {Prediction | null} question */
  #setQuestion(question, drag = "") {
    const { id } = this.#beat;
    this.editor.revise(
      { question },
      question ? { type: "beat_question", id, ...question, drag } : { type: "drop_question", id },
    );
  }

  /** @param {string} goal Blank for none. */
  #setChallenge(goal) {
    const mayChange = this.mayChange.element.value;
    this.editor.revise(
      { goal: goal || null, mayChange },
      { type: "beat_challenge", id: this.#beat.id, goal, change: mayChange },
    );
  }

  /** @param {BeatFields[]} beats @param {number} at The one to show. @param {Draft} draft */
  update(beats, at, draft) {
    const beat = beats[at];
    const known = draft.beat && draft.beats[draft.beat.at].id === beat.id ? draft.beat : null;
    const isNewBeat = beat.id !== this.#beat.id;
    this.#beat = beat;
    this.text.update(beat.text, draft.longest.text, true);
    write(this.#filled, known?.filled ? `Students read: ${known.filled}` : "");
    write(this.#faults, known?.faults.join(" ") ?? "");
    this.placeholder.update([["", "Quote the run…"], ...(known?.placeholders ?? [])]);
    this.about.update(draft.parts, beat.about);
    this.prediction.update(beat.question, draft);
    this.#addPrediction.hidden = Boolean(beat.question);
    this.#addChallenge.hidden = beat.goal !== null || !beat.descends;
    this.challenge.hidden = beat.goal === null;
    if (isNewBeat || document.activeElement !== this.goal) this.goal.value = String(beat.goal ?? "");
    this.mayChange.update(draft.changes, beat.mayChange);
    write(this.#check, known?.check?.text ?? "");
    this.#check.dataset.tone = known?.check?.tone;
    this.#retake.hidden = known?.onShow ?? true;
    this.#earlier.disabled = at === 0;
    this.#later.disabled = at === beats.length - 1;
  }
}
