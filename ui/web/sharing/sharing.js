// The Share dialog: see ui/session/dialogs.py. Its parts stay in place while it is open, so that an answer from
// Python cannot take away a button that is being pressed, or a box that is being typed in.

import { button, dialog, div, h, rebuild, write } from "../common/dom.js";
import { grouped } from "../common/format.js";
import { controlsFor } from "../controls/controls.js";
import { baseAddress } from "../hosts/address.js";
import { Downloads } from "./downloads.js";
import { copy, linkBox, qrCode } from "./links.js";

/** @typedef {"link" | "snippet"} Copyable */

const NAMES = { link: "Link", snippet: "Snippet" };

export class Sharing {
  #status = h("p", { class: "fs-strong-text fs-copied", role: "status" });
  #note = h("p");
  #offer = button("", () => this.#ask(!this.#rows), { class: "fs-primary", name: "rows" });
  #boxes = { link: linkBox(NAMES.link), snippet: linkBox(NAMES.snippet) };
  #pause = h("input", { type: "checkbox", name: "paused", onchange: () => this.#ask() });
  #pauseText = h("span");
  #pauseLabel = h("label", {}, this.#pause, this.#pauseText);
  #qr = div("fs-qr-slot");
  #save = button("Scene file", () => this.#downloads.ask("scene", this.#pausedAt));
  #words = div("fs-group fs-share-words");
  #challenge = div("fs-row fs-challenge-controls");
  #check = h("p", { role: "status" });
  #linked = [this.#row("link"), this.#row("snippet")];
  #body = div("fs-share");
  #downloads;
  #step = 0;
  #rows = false;
  /** What the clipboard is to hold. An edit copies it again. @type {Copyable} */
  #wanted = "link";
  #copies = 0;
  /** A box whose text has been changed but not sent. @type {EventTarget | null} */
  #unsent = null;
  #subscribed = false;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#downloads = new Downloads(stage);
    const file = div("fs-row", this.#save, h("small", {}, "Holds all the points and settings."));
    const [link, snippet] = this.#linked;
    this.#body.append(
      div("fs-group", this.#note, this.#offer, link, this.#pauseLabel, snippet, file),
      this.#qr,
      h("section", { class: "fs-group" }, h("h3", {}, "Say what it shows"), this.#words),
      h("section", { class: "fs-group" }, h("h3", {}, "Make it a challenge"), this.#challenge, this.#check),
    );
    const body = h("div", {}, this.#status, this.#body, this.#downloads.status);
    this.element = dialog("Share", body, "fs-anchored");
    this.#body.oninput = ({ target }) => this.#onTyping(target);
    // Escape closes the dialog without the box ever reporting its change.
    this.element.oncancel = () => this.#unsent?.dispatchEvent(new Event("change"));
    this.element.onclose = () => this.#leaveIfDone();
  }

  open() {
    const { stage } = this;
    const paused = stage.pausedStep;
    [this.#step, this.#rows, this.#wanted, this.#unsent] = [stage.clock.step, false, "link", null];
    this.#pause.checked = paused !== null;
    this.#pauseLabel.hidden = !stage.show.runners.length;
    write(this.#pauseText, `Open paused at step ${grouped(this.#step)}`);
    this.#body.hidden = this.#subscribed = true;
    this.#downloads.say("");
    this.element.showModal();
    this.#ask();
  }

  get #pausedAt() {
    return this.#pause.checked ? this.#step : null;
  }

  /** @param {boolean} rows Whether the link may hold uploaded rows. */
  #ask(rows = this.#rows) {
    this.#rows = rows;
    this.#edit({ type: "share", base: baseAddress(), pause: this.#pausedAt, rows });
  }

  /** @type {Send} */
  #edit = (gesture) => {
    this.#unsent = null;
    this.stage.send({ ...gesture, boxed: true });
    this.#copy(this.#wanted);
  };

  /** @param {EventTarget | null} target */
  #onTyping(target) {
    if (!(target instanceof HTMLElement && target.matches("[type=text], textarea"))) return;
    this.#unsent = target;
    this.#copies++;
    write(this.#status, "Changed. It is copied again when you leave the box.");
  }

  /** @param {Copyable} what */
  async #copy(what) {
    const { stage } = this;
    const turn = ++this.#copies;
    this.#wanted = what;
    const textOf = (/** @type {Show} */ { share }) => share?.[this.#wanted] ?? "";
    const text = stage.idle ? textOf(stage.show) : stage.answered().then(textOf);
    write(this.#status, `Making the ${what}…`);
    const copied = await copy(text);
    // A write that had to wait for its text can land on top of a later one.
    if (copied && what !== this.#wanted && (await text) === stage.show.share?.[what])
      this.#copy(this.#wanted);
    const failed = (await text) && `Not copied yet: press Copy ${what}, or select it and copy it.`;
    const done = `${NAMES[what]} copied${stage.show.share?.withoutData ? ", without your data" : ""}.`;
    if (turn === this.#copies) write(this.#status, copied ? done : failed);
  }

  /** An edit made on the way out still has to reach the clipboard. */
  #leaveIfDone() {
    if (this.element.open || !this.stage.idle || !this.#subscribed) return;
    this.#subscribed = false;
    this.stage.send({ type: "unshare" });
  }

  /** @param {Show} show */
  update(show) {
    const { share } = show;
    this.#downloads.update(show);
    if (!this.#subscribed || !this.stage.idle) return;
    if (!share && this.element.open && !show.fault) return this.#ask(); // The server has restarted.
    if (share) this.#fill(share);
    this.#leaveIfDone();
  }

  /** @param {ShareSpec} share */
  #fill(share) {
    const { link, note, offer, qr, check } = share;
    this.#body.hidden = false;
    write(this.#note, note);
    write(this.#offer, offer);
    this.#offer.hidden = !offer;
    this.#save.disabled = !share.canSave;
    for (const row of this.#linked) row.hidden = !link;
    [this.#boxes.link.value, this.#boxes.snippet.value] = [link, share.snippet];
    rebuild(this.#qr, link, () => [qr ? qrCode(qr) : link && h("small", {}, "Too long for a QR code.")]);
    this.#fillControls(this.#words, share.words);
    this.#fillControls(this.#challenge, share.challenge);
    write(this.#check, check?.text ?? "");
    this.#check.dataset.tone = check?.tone ?? "";
  }

  /** @param {HTMLElement} parent @param {Control[]} controls */
  #fillControls(parent, controls) {
    /** @type {HTMLElement} */ (parent.parentElement).hidden = !controls.length;
    controls.forEach((control, at) => {
      const slot = /** @type {HTMLElement} */ (parent.children[at] ?? parent.appendChild(h("div")));
      if (this.#unsent instanceof Node && slot.contains(this.#unsent)) return;
      rebuild(slot, control, () => controlsFor([control], this.#edit));
    });
  }

  /** @param {Copyable} what */
  #row(what) {
    const press = button(`Copy ${what}`, () => this.#copy(what), { class: "fs-copy" });
    const hint = what === "snippet" && h("small", {}, "To embed it in a course page:");
    return h("div", {}, hint, div("fs-row", this.#boxes[what], press));
  }
}
