// The inputs of the lesson editor. They are made once and kept, so that a reply never moves the caret.

import { h, rebuild } from "../common/dom.js";
import { newDrag } from "../hosts/queue.js";

export class TextField {
  /** All that is typed in one visit to the field is one step to undo. */
  #visit = "";

  /**
   * @param {Stage} stage @param {string} label
   * @param {(text: string, drag: string) => void} onType @param {Spec} more With `rows`, it has several lines.
   */
  constructor(stage, label, onType, more = {}) {
    this.stage = stage;
    const attributes = { "aria-label": label, placeholder: label, autocomplete: "off", ...more };
    this.element = more.rows ? h("textarea", attributes) : h("input", { type: "text", ...attributes });
    this.element.addEventListener("input", () => {
      this.#visit ||= newDrag();
      onType(this.element.value, this.#visit);
    });
    this.element.addEventListener("blur", () => {
      this.#visit = "";
    });
  }

  /** @param {string} text @param {number} longest @param {boolean} current Whether `text` has all that was typed. */
  update(text, longest, current = this.stage.idle) {
    this.element.maxLength = longest;
    if (current && this.element.value !== text) this.element.value = text;
  }

  /** At the caret. @param {string} text */
  insert(text) {
    const { element } = this;
    element.focus();
    element.setRangeText(text, element.selectionStart ?? 0, element.selectionEnd ?? 0, "end");
    element.dispatchEvent(new Event("input"));
  }
}

export class Picker {
  /** @param {string} label @param {(key: string) => void} onPick */
  constructor(label, onPick) {
    this.element = h("select", { "aria-label": label, onchange: () => onPick(this.element.value) });
  }

  /** @param {[string, string][]} choices @param {string} chosen */
  update(choices, chosen = "") {
    rebuild(this.element, choices, () => choices.map(([value, text]) => h("option", { value }, text)));
    this.element.value = chosen;
  }
}
