// The editor's fields for one beat.

import { button, h, iconButton, write } from "../common/dom.js";
import { pausedStep } from "../sharing/downloads.js";
import { Picker, TextField } from "./fields.js";
import { PredictionForm } from "./prediction_form.js";

const FIRST_GOAL = "10";
const LONGEST_GOAL = 6;

export class BeatForm {
  #at = 0;
  #filled = h("p", { class: "fs-muted fs-words", "data-testid": "filled" });
  #faults = h("p", { class: "fs-draft-faults", role: "status", "data-testid": "draft-faults" });
  #check = h("p", { class: "fs-muted fs-grow", role: "status" });
  #ask = button("Add a prediction", () => {
    const blank = { prompt: "", choices: ["", ""], answer: 0 };
    this.stage.send({ type: "beat_question", beat: this.#at, ...blank });
  });
  #dare = button("Add a challenge", () => this.#setChallenge(FIRST_GOAL));
  #retake = button(
    "Use the scene on show",
    () => this.stage.send({ type: "retake_beat", beat: this.#at, pause: pausedStep(this.stage) }),
    {
      title: "The scene on show is no longer this beat's. This puts it in the beat's place",
    },
  );
  #earlier = iconButton("back", "Move the beat earlier", () => this.#move(-1));
  #later = iconButton("forward", "Move the beat later", () => this.#move(1));

  /** @param {import("../stage/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const send = /** @type {Send} */ ((gesture) => stage.send(gesture));
    this.text = new TextField(
      stage,
      "Text of the beat",
      (text, drag) => send({ type: "beat_text", beat: this.#at, text, drag }),
      { rows: 2, placeholder: "Two or three sentences about this scene" },
    );
    this.placeholder = new Picker("Quote the run", (placeholder) => this.text.insert(placeholder));
    this.about = new Picker("First on a phone", (parts) =>
      send({ type: "beat_about", beat: this.#at, parts: parts.split(" ").filter(Boolean) }),
    );
    this.prediction = new PredictionForm(stage);
    this.goal = h("input", { type: "text", inputmode: "numeric", size: 4, maxlength: LONGEST_GOAL });
    this.goal.onchange = () => this.#setChallenge(this.goal.value);
    this.mayChange = new Picker("May change", () => this.#setChallenge(this.goal.value));
    this.challenge = h(
      "div",
      { class: "fs-row" },
      h("strong", {}, "Challenge"),
      h("label", {}, "Steps allowed", this.goal),
      h("label", {}, "May change", this.mayChange.element),
      this.#check,
      iconButton("close", "Remove the challenge", () => this.#setChallenge("")),
    );
    const tools = h(
      "div",
      { class: "fs-row" },
      ...[this.placeholder.element, this.#ask, this.#dare, this.about.element],
      h("span", { class: "fs-grow" }),
      ...[this.#retake, this.#earlier, this.#later],
      button("Remove", () => send({ type: "remove_beat", beat: this.#at, take: stage.show.take }), {
        title: "Remove this beat",
      }),
    );
    const words = h("div", { class: "fs-beat-words" }, this.text.element, this.prediction.element);
    this.element = h("div", { class: "fs-group" }, words, this.#filled, this.#faults, tools, this.challenge);
  }

  /** @param {number} by */
  #move(by) {
    this.stage.send({ type: "move_beat", beat: this.#at, to: this.#at + by });
  }

  /** @param {string} goal Blank for none. */
  #setChallenge(goal) {
    this.stage.send({ type: "beat_challenge", beat: this.#at, goal, change: this.mayChange.element.value });
  }

  /** @param {DraftBeat} beat @param {Draft} draft */
  update(beat, draft) {
    // Until the reply comes, the fields still hold the words of the beat that was chosen before.
    if (beat.at !== this.#at) this.text.element.value = beat.text;
    this.#at = beat.at;
    this.text.update(beat.text, draft.longest.text);
    write(this.#filled, beat.filled && `Students read: ${beat.filled}`);
    this.#filled.hidden = !beat.filled;
    write(this.#faults, beat.faults.join(" "));
    this.#faults.hidden = !beat.faults.length;
    this.placeholder.update([["", "Quote the run…"], ...beat.placeholders]);
    this.about.update(draft.parts, beat.about);
    this.prediction.update(beat, draft);
    this.#ask.hidden = Boolean(beat.question);
    this.#dare.hidden = beat.goal !== null || !beat.changes;
    this.challenge.hidden = beat.goal === null;
    if (document.activeElement !== this.goal) this.goal.value = String(beat.goal ?? "");
    this.mayChange.update(beat.changes ?? [[beat.mayChange, ""]], beat.mayChange);
    write(this.#check, beat.check?.text ?? "");
    this.#check.dataset.tone = beat.check?.tone;
    this.#retake.hidden = beat.onShow;
    this.#earlier.disabled = beat.at === 0;
    this.#later.disabled = beat.at === draft.beats.length - 1;
  }
}
