// Sends a draft to students, as a link or a file: see ui/session/lessons.py.

import { button, dialog, div, h, rebuild, write } from "../common/dom.js";
import { baseAddress } from "../hosts/address.js";
import { copy, linkBox, qrCode } from "../sharing/links.js";

export class SendDialog {
  #status = h("p", { class: "fs-strong-text", role: "status" });
  #code = h("div");
  #warnings = h("div", { class: "fs-group fs-draft-faults", role: "alert" });
  #note = h("p");
  #link = linkBox("Link to the lesson");
  #copyLink = button("Copy link", () => this.#copy(this.#link.value));
  #linkRow = div("fs-row", this.#link, this.#copyLink);
  #offer = button("", () => this.ask(true), { class: "fs-primary" });

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const file = div(
      "fs-row",
      button("Lesson file", () => stage.send({ type: "save_lesson" })),
      h("small", {}, "It holds the beats' points, uploaded ones too, and opens with the upload button."),
    );
    const offer = div("fs-row", this.#offer);
    const body = div(
      "fs-group",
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
    write(this.#status, "");
    this.stage.send({ type: "send_lesson", base: baseAddress(), rows });
    const link = this.stage.answered().then(({ draft }) => {
      if (draft?.sending && !this.element.open) this.element.showModal();
      // After a warning, copying takes a press of its own.
      return draft?.sending && !draft.sending.warnings.length ? draft.sending.link : "";
    });
    this.#copy(link);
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
    if (!sending) return this.element.close();
    write(this.#note, sending.note);
    rebuild(this.#warnings, sending.warnings, () => sending.warnings.map((words) => h("p", {}, words)));
    this.#warnings.hidden = !sending.warnings.length;
    write(this.#offer, sending.offer);
    this.#link.value = sending.link;
    rebuild(this.#code, sending.link, () => [sending.qr && qrCode(sending.qr)]);
    this.#linkRow.hidden = !sending.link;
    this.#offer.hidden = !sending.offer;
  }
}
