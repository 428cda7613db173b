// The lesson editor, above the charts: see ui/show/lesson_editor.py.

import { arrange, button, h, iconButton, rebuild } from "../common/dom.js";
import { pausedStep } from "../sharing/downloads.js";
import { BeatForm } from "./beat_form.js";
import { Picker, TextField } from "./fields.js";
import { SendDialog } from "./send_dialog.js";

const COVER = -1;

export class LessonEditor {
  #beats = h("div", { class: "fs-row fs-beats", role: "group", "aria-label": "Beats" });
  #hint = h(
    "p",
    { class: "fs-grow" },
    "A lesson is a row of beats: each is a scene with a few sentences. Set up a scene, then add it.",
  );
  #add = button("Add this scene", () => this.#addBeat(), { title: "Add the scene on show as a beat" });
  #preview = button("Preview", () => this.stage.send({ type: "preview_lesson" }));
  #send = button("Send…", () => this.sending.ask(false));
  #discard = button("Discard the lesson", () => this.stage.send({ type: "discard_lesson" }), {
    title: "Undo brings it back",
  });
  #save = button("Save as a file", () => this.stage.send({ type: "save_lesson" }), {
    title: "To go on another day: this tab keeps the lesson only while it is open",
  });
  /** Whether the text of a new beat should take the focus when it comes. */
  #adding = false;
  element = h("section", {
    class: "fs-card fs-editor",
    "data-testid": "lesson-editor",
    "aria-label": "Lesson editor",
  });

  /** @param {import("../stage/stage.js").Stage} stage */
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
    this.form = new BeatForm(stage);
    this.sending = new SendDialog(stage);
    for (const wide of [this.summary, this.sceneNote]) wide.element.classList.add("fs-grow");
    this.header = h(
      "div",
      { class: "fs-row" },
      ...[this.title.element, this.#beats, this.#add],
      h("span", { class: "fs-grow" }),
      ...[this.#preview, this.#send],
      iconButton("close", "Close the editor", () => stage.send({ type: "close_editor" })),
    );
    this.cover = h(
      "div",
      { class: "fs-group" },
      h(
        "div",
        { class: "fs-row" },
        this.#hint,
        this.summary.element,
        this.source.element,
        this.#save,
        this.#discard,
      ),
      h(
        "div",
        { class: "fs-row" },
        h("span", { class: "fs-muted" }, "Or caption just this scene, and Share it:"),
        ...[this.sceneTitle.element, this.sceneNote.element],
      ),
    );
  }

  #addBeat() {
    this.#adding = true;
    this.stage.send({ type: "add_beat", pause: pausedStep(this.stage) });
  }

  /** @param {Show} show */
  update({ draft, caption }) {
    this.sending.update(draft?.sending ?? null);
    if (!draft) return this.element.replaceChildren();
    const { beat, beats, longest } = draft;
    arrange(this.element, [this.header, beat ? this.form.element : this.cover, this.sending.element]);
    this.title.update(draft.title, longest.title);
    rebuild(this.#beats, [beats, beat?.at], () => this.#beatButtons(draft));
    const begun = beats.length > 0;
    for (const part of [
      this.#beats,
      this.#preview,
      this.#send,
      this.#save,
      this.#discard,
      this.summary.element,
    ])
      part.hidden = !begun;
    this.#hint.hidden = begun;
    this.#add.classList.toggle("fs-primary", !beat?.onShow);
    if (beat) this.form.update(beat, draft);
    this.summary.update(draft.summary, longest.summary);
    this.source.update([["", "Start from a copy of…"], ...draft.gallery]);
    this.sceneTitle.update(caption?.title ?? "", longest.sceneTitle);
    this.sceneNote.update(caption?.note ?? "", longest.sceneNote);
    if (this.#adding && this.stage.idle) {
      this.#adding = false;
      if (beat) this.form.text.element.focus({ preventScroll: true });
    }
  }

  /** @param {Draft} draft */
  #beatButtons({ beats, beat }) {
    /** @param {string} label @param {number} at @param {Spec} more */
    const chooser = (label, at, more) =>
      button(label, () => this.stage.send({ type: "choose_beat", beat: at }), {
        "aria-pressed": String(at === (beat?.at ?? COVER)),
        ...more,
      });
    return [
      chooser("About", COVER, { title: "The lesson as a whole" }),
      ...beats.map((title, at) => chooser(String(at + 1), at, { title, "aria-label": `Beat ${at + 1}` })),
    ];
  }
}
