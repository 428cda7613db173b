// The dialog in which something is chosen, such as a lesson or a model: see ui/session/dialogs.py.

import { dialog, h, write } from "../common/dom.js";
import { finishedLessons } from "../hosts/storage.js";
import { BlockList } from "./blocks.js";

export class Chooser {
  /** The dialog that is open, if any. */
  #name = "";
  /** Whether Python has been told, and so decides what it holds and when it closes. */
  #asked = false;
  #filled = false;
  #lead = h("p", { class: "fs-lead" });
  #waiting = h("p", { class: "fs-muted", role: "status" }, "Loading…");
  /** A host may hold a dialog ready made. @type {(name: string) => Promise<Dialog> | undefined} */
  readyMade = () => undefined;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.items = new BlockList(stage);
    const body = h("div", {}, this.#lead, this.#waiting, this.items.element);
    this.element = dialog("", body, "fs-anchored fs-chooser");
    this.element.onclose = () => this.element.open || this.close();
  }

  /** @param {string} name @returns {boolean} Whether Python has to hear of it. */
  open(name) {
    const made = name ? this.readyMade(name) : undefined;
    if (made) this.close();
    this.#show(name);
    this.#asked = Boolean(name && !made);
    made?.then(
      (described) => this.#name === name && this.#fill(described),
      () => {
        this.#asked = this.#name === name;
        this.resume();
      },
    );
    return !made;
  }

  /** A new session does not know that it is open. */
  resume() {
    if (this.#asked) this.stage.queue?.send({ type: "dialog", name: this.#name });
  }

  /** @param {Show} show */
  update({ dialog }) {
    // Streamlit's sidebar opens one without the page's knowing, and a scene that is opened closes it.
    if (this.stage.idle && (dialog || this.#asked)) {
      this.#show(dialog?.name ?? "");
      this.#asked = Boolean(dialog);
    }
    if (dialog?.name === this.#name) this.#fill(dialog);
  }

  close() {
    if (this.#asked) this.stage.send({ type: "dialog", name: "" });
    else this.#show("");
  }

  /** @param {string} name */
  #show(name) {
    if (name === this.#name) return;
    this.#name = this.element.dataset.name = name;
    this.#fill({ name, title: "", lead: "", items: [] });
    [this.#filled, this.#waiting.hidden] = [false, false];
    if (name) this.element.showModal();
    else this.element.close();
  }

  /** @param {Dialog} described */
  #fill({ title, lead, items }) {
    const { element } = this;
    element.ariaLabel = title || "Loading";
    write(/** @type {HTMLElement} */ (element.querySelector("h2")), title);
    write(this.#lead, lead);
    this.items.update(markFinished(items));
    if (this.#filled || !items.length) return;
    this.#filled = this.#waiting.hidden = true;
    const first = ["[aria-current]", "button, input, select, textarea, summary"]
      .map((wanted) => /** @type {HTMLElement | null} */ (this.items.element.querySelector(wanted)))
      .find(Boolean);
    first?.focus();
  }
}

/** Ticks the cards of finished lessons, and picks out the first of the rest. @param {Spec[]} items */
function markFinished(items) {
  const done = finishedLessons();
  let next = "";
  /** @param {Spec} item @returns {Spec} */
  const marked = (item) => {
    if (item.items) return { ...item, items: item.items.map(marked) };
    if (item.gesture?.type !== "lesson") return item;
    const { name } = item.gesture;
    if (!done.has(name)) next ||= name;
    return { ...item, finished: done.has(name), chosen: name === next };
  };
  return items.map(marked);
}
