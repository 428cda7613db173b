// What stands above the charts: the lesson editor, a caption, a challenge, and anything that went wrong.

import { div, h, iconButton, rebuild, region } from "../common/dom.js";
import { buttonFor } from "../controls/controls.js";
import { ownWords } from "../hosts/storage.js";
import { sendersMark } from "../lessons/beat.js";
import { LessonEditor } from "../lessons/editor.js";

/** On a phone these come first, unless a beat names others. */
const CHALLENGE_PARTS = ["surface", "sliders"];

export class Banner {
  #caption = region("fs-lesson", "Note", "caption");
  #challenge = h("p", { class: "fs-challenge", "data-testid": "challenge", role: "status" });
  #fault = h("p", { class: "fs-fault", "data-testid": "fault", role: "alert" });
  #dismissed = false;
  /** A notice of the page's own. It stays until the next gesture. */
  #own = "";
  /** It floats, so that the charts do not shift under the pointer. */
  notice = h("div", { class: "fs-notice", role: "alert", "data-testid": "notice" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.editor = new LessonEditor(stage);
    this.element = div("fs-banner", this.editor.element, this.#caption, this.#challenge, this.#fault);
  }

  /** @param {string} words */
  notify(words) {
    [this.#own, this.#dismissed] = [words, false];
    this.update(this.stage.show);
  }

  /** A notice that was closed may show again after the next gesture. @param {Gesture} gesture */
  onGesture(gesture) {
    const typed = gesture.type === "typed" ? { [gesture.field]: gesture.text } : {};
    const { title, note } = gesture.type === "set" ? gesture.values : typed;
    for (const words of [title, note]) if (words) ownWords(String(words).trim());
    [this.#own, this.#dismissed] = ["", false];
  }

  /** @param {Show} show */
  update(show) {
    const { lesson, draft, challenge, fault } = show;
    const [{ root }, notice] = [this.stage, this.#own || show.notice];
    this.editor.update(show);
    const about = lesson?.about.length ? lesson.about : challenge && CHALLENGE_PARTS;
    if (about) root.dataset.about = about.join(" ");
    else delete root.dataset.about;
    const caption = !lesson && !draft && show.caption;
    rebuild(this.#caption, caption, () => (caption ? captionOf(caption) : []));
    this.#challenge.dataset.solved = String(Boolean(challenge?.solved));
    rebuild(this.#challenge, challenge, () =>
      challenge ? [h("strong", {}, "Challenge"), challenge.task, h("strong", {}, challenge.status)] : [],
    );
    rebuild(this.#fault, [fault, show.readings], () => faultOf(show, this.stage));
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
}

/** Why there is no fit, with a button for each way to read a formula. @param {Show} show @param {Stage} stage */
export function faultOf({ fault, readings = [] }, stage) {
  const answers = readings.map((reading) => buttonFor(reading, stage.send));
  return [fault, answers.length > 0 && h("span", { class: "fs-row fs-readings" }, ...answers)];
}

/** @param {{title: string, note: string}} caption */
function captionOf({ title, note }) {
  const own = [title, note].every((words) => !words || ownWords().includes(words.trim()));
  return [
    div("fs-row", title && h("h2", {}, title), !own && sendersMark()),
    div("fs-words", h("p", {}, note)),
  ];
}
