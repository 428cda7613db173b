// The lesson editor, above the charts: see ui/show/lesson.py.

import { arrange, button, div, h, iconButton, once, rebuild, region } from "../common/dom.js";
import { newId } from "../hosts/queue.js";
import { BeatForm, NEW_BEAT } from "./beat_form.js";
import { Picker, TextField } from "./fields.js";
import { SendDialog } from "./send_dialog.js";

const COVER = -1;
const TITLE_LENGTH = 80;

export class LessonEditor {
  /** The beats as the author has left them, which is ahead of Python while edits are on their way.
   * @type {BeatFields[]} */
  #fields = [];
  #at = COVER;
  #beats = h("div", { class: "fs-row fs-beats", role: "group", "aria-label": "Beats" });
  #hint = h(
    "p",
    { class: "fs-grow" },
    "A lesson is a row of beats: each is a scene with a few sentences. Set up a scene, then add it.",
  );
  #add = button(
    "Add this scene",
    once(() => this.#addBeat()),
    { title: "Add the scene on show as a beat" },
  );
  #preview = button("Preview", () => this.stage.send({ type: "preview_lesson" }));
  #send = button("Send…", () => this.sending.ask(false));
  #discard = button("Discard the lesson", () => this.stage.send({ type: "discard_lesson" }), {
    title: "Undo brings it back",
  });
  #save = button("Save as a file", () => this.stage.send({ type: "save_lesson" }), {
    title: "To go on another day: this tab keeps the lesson only while it is open",
  });
  element = region("fs-editor", "Lesson editor", "lesson-editor");

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    /** @param {string} label @param {"title" | "summary"} field */
    const words = (label, field) =>
      new TextField(stage, label, (text, drag) => stage.send({ type: "lesson_words", field, text, drag }));
    /** @param {string} label @param {"title" | "note"} field */
    const caption = (label, field) =>
      new TextField(stage, label, (text, drag) =>
        stage.send({ type: "set", values: { [field]: text }, drag }),
      );
    this.title = words("Title of the lesson", "title");
    this.summary = words("Summary, for a gallery of lessons", "summary");
    this.sceneTitle = caption("Title of this scene", "title");
    this.sceneNote = caption("Note on this scene", "note");
    this.source = new Picker("Start from a copy", (name) => stage.send({ type: "copy_lesson", name }));
    this.form = new BeatForm(stage, this);
    this.sending = new SendDialog(stage);
    addEventListener("beforeunload", (event) => {
      if (stage.show.unsavedDraft || (this.begun && !stage.idle)) event.preventDefault();
    });
    for (const wide of [this.summary, this.sceneNote]) wide.element.classList.add("fs-grow");
    this.header = div(
      "fs-row",
      ...[this.title.element, this.#beats, this.#add],
      h("span", { class: "fs-grow" }),
      ...[this.#preview, this.#send],
      iconButton("close", "Close the editor", () => stage.send({ type: "close_editor" })),
    );
    this.captionRow = div(
      "fs-row",
      h("span", { class: "fs-muted" }, "Or caption just this scene, and Share it:"),
      ...[this.sceneTitle.element, this.sceneNote.element],
    );
    this.cover = div(
      "fs-group",
      div("fs-row", this.#hint, this.summary.element, this.source.element, this.#save, this.#discard),
      this.captionRow,
    );
  }

  /** Whether it is open on a lesson that has beats. */
  get begun() {
    return Boolean(this.stage.show.draft) && this.#fields.length > 0;
  }

  /** Shows at once what the gesture will do. @param {Gesture} gesture */
  #apply(gesture) {
    this.stage.send(gesture);
    this.update(this.stage.show);
  }

  #addBeat() {
    const { caption, mode } = this.stage.show;
    const id = newId();
    this.#at = this.#at === COVER ? this.#fields.length : this.#at + 1;
    const beat = { ...NEW_BEAT, id, text: caption?.note ?? "", descends: mode === "descent" };
    this.#fields.splice(this.#at, 0, beat);
    this.#apply({ type: "add_beat", id, pause: this.stage.pausedStep });
    this.form.text.element.focus({ preventScroll: true });
  }

  /** @param {Partial<BeatFields>} changes To the chosen beat. @param {Gesture} gesture */
  revise(changes, gesture) {
    if (this.#at !== COVER) this.#fields[this.#at] = { ...this.#fields[this.#at], ...changes };
    this.#apply(gesture);
  }

  /** @param {number} by */
  move(by) {
    const [beat] = this.#fields.splice(this.#at, 1);
    this.#at += by;
    this.#fields.splice(this.#at, 0, beat);
    this.#apply({ type: "move_beat", id: beat.id, to: this.#at });
  }

  remove() {
    const [{ id }] = this.#fields.splice(this.#at, 1);
    this.#at = Math.min(this.#at, this.#fields.length - 1);
    this.#apply({ type: "remove_beat", id });
  }

  /** @param {number} at */
  #choose(at) {
    this.#at = at;
    this.#apply({ type: "choose_beat", id: this.#fields[at]?.id ?? null });
  }

  /** @param {Show} show */
  update({ draft, caption }) {
    this.sending.update(draft?.sending ?? null);
    if (!draft) return this.element.replaceChildren();
    if (this.stage.idle || !this.element.firstChild)
      [this.#fields, this.#at] = [[...draft.beats], draft.beat?.at ?? COVER];
    const [fields, at, { longest }] = [this.#fields, this.#at, draft];
    arrange(this.element, [this.header, at === COVER ? this.cover : this.form.element, this.sending.element]);
    this.title.update(draft.title, longest.title);
    const titles = fields.map(({ text }) => text.slice(0, TITLE_LENGTH));
    rebuild(this.#beats, fields.length, () => this.#beatButtons());
    for (const [place, chooser] of [...this.#beats.querySelectorAll("button")].entries()) {
      chooser.ariaPressed = String(place - 1 === at);
      chooser.title = titles[place - 1] ?? "The lesson as a whole";
    }
    const begun = fields.length > 0;
    for (const part of [this.#beats, this.#preview, this.#send, this.#save, this.#discard])
      part.hidden = !begun;
    this.summary.element.hidden = !begun;
    this.#hint.hidden = this.captionRow.hidden = begun;
    this.#add.classList.toggle("fs-primary", !draft.beat?.onShow);
    if (at !== COVER) this.form.update(fields, at, draft);
    this.summary.update(draft.summary, longest.summary);
    this.source.update([["", "Start from a copy of…"], ...draft.gallery]);
    this.sceneTitle.update(caption?.title ?? "", longest.sceneTitle);
    this.sceneNote.update(caption?.note ?? "", longest.sceneNote);
  }

  #beatButtons() {
    return [
      button("About", () => this.#choose(COVER)),
      ...this.#fields.map((_, at) =>
        button(String(at + 1), () => this.#choose(at), { "aria-label": `Beat ${at + 1}` }),
      ),
    ];
  }
}
