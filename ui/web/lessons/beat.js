// A lesson's beat as a student meets it: see ui/show/lesson.py.

import { button, h, iconButton, rebuild, write } from "../common/dom.js";
import { forPointer } from "../common/touch.js";

const NO_CHOICE = -1;

/** Says that words are not Fitscape's own. */
export function sendersMark() {
  const title = "Whoever sent you this link or file wrote these words. Fitscape has not checked them.";
  return h("span", { class: "fs-sender", title }, "From the sender");
}

export class BeatCard {
  /** The choice made at each question since the lesson was opened. @type {Map<number, number>} */
  #answers = new Map();
  #opening = "";
  /** @type {LessonBeat | null} */
  #lesson = null;
  // The buttons are made once. One that was made anew would take the focus, even in the middle of a drag.
  #title = h("h2");
  #count = h("span", { class: "fs-muted fs-lesson-count" });
  #restore = button("Restore", () => this.#go(0), {
    title: "The text is about the scene as it was before your changes",
  });
  #back = button("Back", () => this.#go(-1));
  #next = button("Next", () => this.#go(1), { name: "next" });
  #copy = button("Edit a copy", () => this.stage.send({ type: "copy_lesson", name: "" }));
  #edit = button("Back to editing", () => this.stage.send({ type: "edit_lesson" }));
  #byline = h("div", { class: "fs-row fs-byline" }, sendersMark(), this.#copy, this.#edit);
  #leave = iconButton("close", "Leave the lesson", () => this.stage.send({ type: "leave" }));
  #header = h(
    "div",
    { class: "fs-row fs-lesson-header" },
    h("div", { class: "fs-row fs-grow" }, this.#title, this.#count),
    ...[this.#byline, this.#restore, this.#back, this.#next, this.#leave],
  );
  #body = h("div", { class: "fs-row fs-words", "aria-live": "polite" });
  element = h("section", { class: "fs-card fs-lesson", "data-testid": "lesson", "aria-label": "Lesson" });

  /** @param {import("../stage/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** Whether a question is waiting for its prediction, so that the outcome must not show yet. */
  get asking() {
    return Boolean(this.#lesson?.question && !this.#answers.has(this.#lesson.beat));
  }

  /** @param {number} choice −1 where the student just pressed play. */
  answer(choice) {
    if (this.#lesson) this.#answers.set(this.#lesson.beat, choice);
    this.stage.layOut();
  }

  /** Ends the wait for a prediction, and plays the outcome or shows the step at which the beat pauses.
   * @param {number} choice */
  reveal(choice = NO_CHOICE) {
    this.answer(choice);
    const pause = this.#lesson?.edited ? null : this.#lesson?.pause;
    if (pause == null) this.stage.replay();
    else this.stage.clock.seek(pause);
  }

  /** @param {LessonBeat | null} lesson */
  update(lesson) {
    if (lesson?.opening !== this.#opening) this.#answers.clear();
    const turned = lesson && (lesson.opening !== this.#opening || lesson.beat !== this.#lesson?.beat);
    this.#opening = lesson?.opening ?? "";
    this.#lesson = lesson;
    if (!lesson) return this.element.replaceChildren();
    if (!this.element.firstChild) this.element.append(this.#header, this.#body);
    const { title, author, beat, beats, edited, text, question } = lesson;
    write(this.#title, title);
    write(this.#count, `${beat + 1} of ${beats}`);
    write(this.#next, beat === beats - 1 ? "Finish" : "Next");
    this.#next.classList.toggle("fs-primary", !this.asking);
    this.#byline.hidden = author === "gallery";
    this.#copy.hidden = author !== "sender" || Boolean(this.stage.show.embedded);
    this.#edit.hidden = author !== "you";
    this.#restore.hidden = !edited;
    this.#back.hidden = beat === 0;
    const chosen = this.#answers.get(beat);
    rebuild(this.#body, [text, question, chosen, author], () => this.#words(lesson, chosen));
    if (turned && this.element.getBoundingClientRect().top < 0) this.stage.root.scrollIntoView();
  }

  /** @param {number} by */
  #go(by) {
    if (!this.#lesson) return;
    const beat = this.#lesson.beat + by;
    this.stage.send(beat < this.#lesson.beats ? { type: "beat", beat } : { type: "leave" });
  }

  /** @param {LessonBeat} lesson @param {number | undefined} chosen */
  #words({ text, question, author }, chosen) {
    const worded = author === "gallery" ? forPointer : String;
    if (question && chosen === undefined) {
      const choices = question.choices.map((choice, at) =>
        button(choice, () => {
          this.reveal(at);
          this.#next.focus({ preventScroll: true });
        }),
      );
      return [
        h("p", {}, h("strong", {}, "Predict: "), worded(question.prompt)),
        h("div", { class: "fs-row" }, ...choices),
      ];
    }
    let mark = "";
    if (question && chosen === question.answer) mark = "Right. ";
    else if (question && chosen !== NO_CHOICE)
      mark = `Not quite. The answer is “${question.choices[question.answer ?? 0]}”. `;
    return [h("p", {}, mark && h("strong", {}, mark), worded(text))];
  }
}
