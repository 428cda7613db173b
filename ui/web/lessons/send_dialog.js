// Sends a draft to students, as a link or a file: see ui/session/lessons.py.

import { button, dialog, h, rebuild, write } from "../common/dom.js";
import { baseAddress } from "../hosts/address.js";
import { copy, linkBox, qrCode } from "../sharing/links.js";

export class SendDialog {
  #status = h("p", { class: "fs-strong-text", role: "status" });
  #code = h("div");
  #warnings = h("div", { class: "fs-group fs-draft-faults", role: "alert" });
  #note = h("p");
  #link = linkBox("Link to the lesson");
  #linkRow = h(
    "div",
    { class: "fs-row" },
    this.#link,
    button("Copy link", () => this.#copy(this.#link.value)),
  );
  #offer = button("", () => this.ask(true), { class: "fs-primary" });
  /** Gives the clipboard the link that was asked for. @type {((link: string) => void) | null} */
  #deliver = null;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const file = h(
      "div",
      { class: "fs-row" },
      button("Lesson file", () => stage.send({ type: "save_lesson" })),
      h("small", {}, "It holds the beats' points, uploaded ones too, and opens with the upload button."),
    );
    const offer = h("div", { class: "fs-row" }, this.#offer);
    const body = h(
      "div",
      { class: "fs-group" },
      this.#status,
      this.#warnings,
      this.#note,
      this.#linkRow,
      offer,
      file,
      this.#code,
    );
    this.element = dialog("Send the lesson", body);
    this.element.onclose = () => stage.send({ type: "stop_sending" });
  }

  /** @param {boolean} rows Whether the link may hold uploaded rows. */
  ask(rows) {
    this.#deliver?.("");
    write(this.#status, "");
    this.#copy(
      new Promise((resolve) => {
        this.#deliver = resolve;
      }),
    );
    this.stage.send({ type: "send_lesson", base: baseAddress(), rows });
  }

  /** @param {string | Promise<string>} link */
  async #copy(link) {
    if (await copy(link)) write(this.#status, "Link copied.");
    else if (await link)
      write(this.#status, "This browser did not let the page copy. Select the link and copy it.");
  }

  /** @param {Sending | null} sending */
  update(sending) {
    if (!this.stage.idle) return;
    const asked = this.#deliver;
    this.#deliver = null;
    if (!sending) this.element.close();
    else {
      write(this.#note, sending.note);
      rebuild(this.#warnings, sending.warnings, () => sending.warnings.map((words) => h("p", {}, words)));
      this.#warnings.hidden = !sending.warnings.length;
      write(this.#offer, sending.offer);
      this.#link.value = sending.link;
      rebuild(this.#code, sending.link, () => [sending.qr && qrCode(sending.qr)]);
      this.#linkRow.hidden = !sending.link;
      this.#offer.hidden = !sending.offer;
      if (asked && !this.element.open) this.element.showModal();
    }
    // After a warning, copying takes a press of its own.
    asked?.(sending && !sending.warnings.length ? sending.link : "");
  }
}
