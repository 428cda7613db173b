// A lesson's beat as a student meets it: see ui/show/lesson.py.

import { button, div, h, iconButton, rebuild, region, write } from "../common/dom.js";
import { forPointer } from "../common/format.js";
import { finishLesson } from "../hosts/storage.js";
import { logo } from "../stage/toolbar.js";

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
  #number = h("span", { class: "fs-lesson-number" });
  #count = h("span", { class: "fs-muted fs-lesson-count" });
  #course = button("Lessons", () => this.stage.send({ type: "dialog", name: "lessons" }), {
    class: "fs-quiet fs-course",
    "aria-haspopup": "dialog",
  });
  #restore = button("Restore", () => this.#go(0), {
    title: "The text is about the scene as it was before your changes",
  });
  #back = button("Back", () => this.#go(-1));
  #next = button("Next", () => this.#go(1), { name: "next" });
  #copy = button("Edit a copy", () => this.stage.send({ type: "copy_lesson", name: "" }));
  #edit = button("Back to editing", () => this.stage.send({ type: "edit_lesson" }));
  #byline = div("fs-row fs-byline", sendersMark(), this.#copy, this.#edit);
  #leave = iconButton("close", "Leave the lesson", () => this.stage.send({ type: "leave" }));
  #header = div(
    "fs-row fs-lesson-header",
    logo(),
    div("fs-row fs-grow", this.#number, this.#title, this.#count),
    ...[this.#byline, this.#restore, this.#back, this.#next, this.#course, this.#leave],
  );
  #body = h("div", { class: "fs-row fs-words", "aria-live": "polite" });
  element = region("fs-lesson fs-beat", "Lesson", "lesson", -1);

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** Whether a question is waiting for its prediction, so that the outcome must not show yet. */
  get asking() {
    return Boolean(this.#lesson?.question && !this.#answers.has(this.#lesson.beat));
  }

  /** @param {number} choice None where the student just pressed play. */
  answer(choice = NO_CHOICE) {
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

  /** @param {Show} show */
  update({ lesson = null }) {
    if (lesson?.opening !== this.#opening) this.#answers.clear();
    const focused = this.element.contains(document.activeElement);
    const isNewBeat = lesson && (lesson.opening !== this.#opening || lesson.beat !== this.#lesson?.beat);
    this.#opening = lesson?.opening ?? "";
    this.#lesson = lesson;
    this.stage.root.classList.toggle("fs-in-lesson", Boolean(lesson));
    this.stage.root.classList.toggle("fs-asking", this.asking);
    if (!lesson) {
      this.element.replaceChildren();
      if (focused) this.stage.masthead?.focus({ preventScroll: true });
      return;
    }
    if (!this.element.firstChild) this.element.append(this.#header, this.#body);
    const { title, author, beat, beats, edited, text, question, number } = lesson;
    const [last, embedded] = [beat === beats - 1, Boolean(this.stage.show.embedded)];
    if (last && number && !this.asking) finishLesson(lesson.name);
    write(this.#number, number && !embedded ? `Lesson ${number}` : "");
    write(this.#title, title);
    write(this.#count, `${beat + 1} of ${beats}`);
    this.#count.style.setProperty("--fs-done", String((beat + 1) / beats));
    const onward = this.#following ? `Next: ${this.#following.title}` : "Finish";
    write(this.#next, last ? onward : "Next");
    this.#course.hidden = embedded;
    this.#next.classList.toggle("fs-primary", !this.asking);
    this.#byline.hidden = author === "gallery";
    // The editor shows each prediction's answer, so it waits until the student has made them all.
    const answered = lesson.predictions.every((at) => this.#answers.has(at));
    this.#copy.hidden = author !== "sender" || embedded || !last || !answered;
    this.#edit.hidden = author !== "you";
    this.#restore.hidden = !edited;
    this.#back.hidden = beat === 0;
    const chosen = this.#answers.get(beat);
    rebuild(this.#body, [text, question, chosen, author], () => this.#words(lesson, chosen));
    if (isNewBeat && this.element.getBoundingClientRect().top < 0) this.stage.root.scrollIntoView();
    // The button that had the focus may have gone: the one that opened the lesson, or Back.
    const held = /** @type {HTMLElement | null} */ (document.activeElement)?.offsetParent;
    if (isNewBeat && !held && !embedded) this.element.focus({ preventScroll: true });
  }

  /** An embed keeps to the lesson that its page chose. */
  get #following() {
    return this.stage.show.embedded ? null : this.#lesson?.following;
  }

  /** @param {number} by */
  #go(by) {
    if (!this.#lesson) return;
    const beat = this.#lesson.beat + by;
    if (beat < this.#lesson.beats) return this.stage.send({ type: "beat", beat });
    if (this.#lesson.number) finishLesson(this.#lesson.name);
    this.stage.send(this.#following ? { type: "lesson", name: this.#following.name } : { type: "leave" });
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
      return [h("p", {}, h("strong", {}, "Predict: "), worded(question.prompt)), div("fs-row", ...choices)];
    }
    let verdict = "";
    if (question && chosen === question.answer) verdict = "Right. ";
    else if (question && chosen !== NO_CHOICE)
      verdict = `Not quite. The answer is “${question.choices[question.answer ?? 0]}”. `;
    return [h("p", {}, verdict && h("strong", {}, verdict), worded(text))];
  }
}
