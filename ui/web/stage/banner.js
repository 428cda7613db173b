// What stands above the charts: a lesson's beat, a challenge, and anything that went wrong.

import { button, h, iconButton, rebuild } from "../common/dom.js";

export class Banner {
  #lesson = h("section", {
    class: "fs-card fs-lesson",
    "data-testid": "lesson",
    "aria-label": "Lesson",
    "aria-live": "polite",
  });
  #challenge = h("p", { class: "fs-card fs-challenge", "data-testid": "challenge", role: "status" });
  #fault = h("p", { class: "fs-card fs-fault", "data-testid": "fault", role: "alert" });
  /** The choice made at each question so far; -1 where the student just pressed play. @type {Map<string, number>} */
  #answers = new Map();
  #beat = "";
  #dismissed = false;
  element = h("div", { class: "fs-banner" }, this.#lesson, this.#challenge, this.#fault);
  /** It floats, so that the charts do not shift under the pointer. */
  notice = h("div", { class: "fs-notice", role: "alert", "data-testid": "notice" });

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** Whether a question is waiting for its prediction, so that the outcome must not show yet. */
  get asking() {
    return Boolean(this.stage.show.lesson?.question) && !this.#answers.has(this.#beat);
  }

  /** @param {number} choice */
  answer(choice) {
    this.#answers.set(this.#beat, choice);
    this.stage.layOut();
  }

  /** A notice that was closed may show again after the next gesture. */
  listen() {
    this.#dismissed = false;
  }

  /** @param {Show} show */
  update({ lesson, challenge, fault, notice }) {
    this.#beat = `${lesson?.name} ${lesson?.beat}`;
    this.stage.root.classList.toggle("fs-asking", this.asking);
    rebuild(this.#lesson, [lesson, this.#answers.get(this.#beat)], () =>
      lesson ? this.#beatOf(lesson) : [],
    );
    this.#challenge.dataset.solved = String(Boolean(challenge?.solved));
    rebuild(this.#challenge, challenge, () =>
      challenge ? [h("strong", {}, "Challenge"), challenge.task, h("strong", {}, challenge.status)] : [],
    );
    rebuild(this.#fault, fault, () => [fault]);
    this.#dismissed &&= Boolean(notice);
    const close = () => {
      this.#dismissed = true;
      this.update(this.stage.show);
    };
    const shown = !this.#dismissed && notice;
    rebuild(this.notice, shown, () =>
      shown ? [h("span", {}, shown), iconButton("close", "Dismiss", close)] : [],
    );
  }

  /** @param {LessonBeat} lesson */
  #beatOf({ title, beat, beats, text, edited, question }) {
    const { send } = this.stage;
    /** @param {number} to */
    const go = (to) => () => send({ type: "beat", beat: to });
    const leave = () => send({ type: "leave" });
    const last = beat === beats - 1;
    const header = h(
      "div",
      { class: "fs-row" },
      h("h2", {}, title),
      h("span", { class: "fs-muted fs-grow" }, `${beat + 1} of ${beats}`),
      edited &&
        button("Restore", go(beat), { title: "The text is about the scene as it was before your changes" }),
      beat > 0 && button("Back", go(beat - 1)),
      button(last ? "Finish" : "Next", last ? leave : go(beat + 1), {
        name: "next",
        class: !this.asking && "fs-primary",
      }),
      iconButton("close", "Leave the lesson", leave),
    );
    if (question && this.asking) {
      const choices = question.choices.map((choice, at) =>
        button(choice, () => {
          this.answer(at);
          this.stage.replay();
          /** @type {HTMLElement} */ (this.#lesson.querySelector("[name=next]")).focus();
        }),
      );
      return [
        header,
        h(
          "div",
          { class: "fs-row" },
          h("p", {}, h("strong", {}, "Predict: "), question.prompt),
          h("div", { class: "fs-row" }, ...choices),
        ),
      ];
    }
    const chosen = this.#answers.get(this.#beat) ?? -1;
    const mark =
      question &&
      chosen >= 0 &&
      (chosen === question.answer
        ? "Right. "
        : `Not quite. The answer is “${question.choices[question.answer]}”. `);
    return [header, h("p", {}, mark && h("strong", {}, mark), text)];
  }
}
