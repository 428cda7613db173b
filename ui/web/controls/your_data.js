// How a table comes in: chosen or pasted in the "Your data" dialog, or dropped or pasted anywhere on the page.

import { base64, button, h, icon, write } from "../common/dom.js";

const PIECE_BYTES = 2_000_000;

export class Uploads {
  element = h("p", { class: "fs-dropping", popover: "manual", role: "status" });
  /** The file on its way. @type {File | null} */
  #file = null;
  /** Pasted text that was refused. The dialog's box has it again, to be mended. */
  refused = "";

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    document.addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      this.#say("Drop the file to open it");
    });
    document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || this.#say(""));
    document.addEventListener("drop", (event) => {
      const [file] = event.dataTransfer?.files ?? [];
      this.#say("");
      if (!file) return;
      event.preventDefault();
      this.send(file);
    });
    document.addEventListener("paste", (event) => this.#onPaste(event));
  }

  /** @param {ClipboardEvent} event */
  #onPaste({ target, clipboardData, defaultPrevented }) {
    const boxes =
      "textarea, [contenteditable], input:is([type=text], [type=number], :not([type])):read-write";
    if (defaultPrevented || !clipboardData || (target instanceof Element && target.closest(boxes))) return;
    // A spreadsheet copies a picture of the cells too.
    const [text, [file]] = [clipboardData.getData("text"), clipboardData.files];
    if (/[\t\r\n]/.test(text.trim())) this.paste(text);
    else if (file) this.send(file);
  }

  /** @param {string} text */
  async paste(text) {
    this.#file = null;
    this.#say("");
    this.#closeDialogs();
    this.stage.send({ type: "paste", text });
    this.refused = (await this.stage.answered()).notice ? text : "";
  }

  /** In pieces, each once the last is answered, so that a host takes any size and can refuse early.
   * @param {File} file */
  async send(file) {
    const { name, size } = file;
    this.#file = file;
    this.#closeDialogs();
    for (let at = 0; ; at += PIECE_BYTES) {
      const data = await base64(file.slice(at, at + PIECE_BYTES)).catch(() => null);
      if (this.#file !== file) return;
      if (data === null) {
        this.stage.banner.notify(`${name} could not be read. It may be a folder, or have been moved.`);
        break;
      }
      this.stage.send({ type: "file", name, data, at, size });
      if (at + PIECE_BYTES >= size) break;
      this.#say(`Opening ${name}: ${Math.round((100 * at) / size)}%`);
      if ((await this.stage.answered()).notice) break;
    }
    this.#say("");
  }

  #closeDialogs() {
    this.stage.chooser?.close();
    for (const each of this.stage.root.querySelectorAll("dialog")) each.close();
  }

  /** @param {string} words */
  #say(words) {
    write(this.element, words);
    this.element.togglePopover?.(Boolean(words));
  }
}

/** @type {Record<string, SimpleBlock>} */
export const UPLOAD_BLOCKS = {
  upload({ label, help }, { uploads }) {
    const input = h("input", { type: "file", class: "fs-unseen" });
    input.onchange = () => input.files?.length && uploads?.send(input.files[0]);
    return [
      h("label", { class: "fs-upload" }, input, icon("table"), h("strong", {}, label), h("small", {}, help)),
    ];
  },
  paste({ label }, { uploads }) {
    const box = h("textarea", { rows: 5, "aria-label": label, placeholder: label, spellcheck: "false" });
    const use = button("Use this table", () => (box.value.trim() ? uploads?.paste(box.value) : box.focus()));
    box.value = uploads?.refused ?? "";
    box.oninput = () => use.classList.toggle("fs-primary", Boolean(box.value.trim()));
    return [box, use];
  },
};
