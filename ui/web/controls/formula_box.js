// A wide box for a formula. While it is typed in, it shows how Python understands it: see ui/show/formula_box.py.

import { button, div, h, rebuild, write } from "../common/dom.js";
import { typeset } from "../stage/equations.js";

/** After the last key, before Python is asked. */
const WAIT_MS = 150;

export class FormulaBox {
  #name = h("span");
  #input = h("input", { type: "text", spellcheck: "false", autocomplete: "off", autocapitalize: "off" });
  #reading = h("div", { class: "fs-understood", role: "status" });
  #use = button("Use it", () => this.#enter(), { class: "fs-primary" });
  element = div(
    "fs-formula-box",
    div("fs-row", h("label", { class: "fs-grow" }, this.#name, this.#input), this.#use),
    this.#reading,
  );
  /** @type {Spec} */
  #block = {};
  /** Whether the box holds something that has not been entered. */
  #typing = false;
  #timer = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#input.oninput = () => {
      const text = this.#input.value;
      this.#typing = true;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => stage.send({ type: "typing", field: this.#block.field, text }), WAIT_MS);
      this.#showTyping();
    };
    this.#input.onkeydown = (event) => {
      if (event.key === "Escape" && !this.element.closest("dialog")) this.#revert();
      if (event.key !== "Enter") return;
      event.preventDefault(); // Or it would go on to press the button that a closing dialog hands the focus to.
      this.#enter();
    };
  }

  /** @param {Spec} block */
  update(block) {
    const { idle, show } = this.stage;
    // Another model, by Undo or a card, takes the place of what was being typed. A refused one stays.
    const changed = block.value !== this.#block.value || block.field !== this.#block.field;
    this.#block = block;
    write(this.#name, block.label);
    Object.assign(this.#input, { name: block.field, placeholder: block.blank, title: block.help });
    if (this.#typing ? changed && document.activeElement !== this.#input : changed || (idle && !show.notice))
      this.#revert();
    const read = [show.understood, block.understood].find((each) => each?.text === this.#input.value);
    if (read)
      rebuild(this.#reading, read, () => [
        ...(read.math ?? []).map(typeset),
        read.text && h("small", { class: read.fault && "fs-refusal" }, read.fault ?? read.words),
      ]);
    this.#showTyping();
  }

  #revert() {
    if (this.#input.value !== this.#block.value) this.#input.value = this.#block.value;
    this.#typing = false;
    this.#showTyping();
  }

  #showTyping() {
    this.#use.hidden = !(this.#typing && this.#input.value.trim());
    this.element.toggleAttribute("data-typing", this.#typing);
  }

  #enter() {
    const [text, { send, chooser }] = [this.#input.value, this.stage];
    if (!text.trim()) return;
    clearTimeout(this.#timer);
    this.#input.focus();
    this.#typing = false;
    this.#showTyping();
    chooser?.close();
    send({ type: "typed", field: this.#block.field, text });
  }
}
