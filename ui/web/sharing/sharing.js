// The Share dialog: see ui/session/sharing.py.

import { button, dialog, h, rebuild, save, write } from "../common/dom.js";
import { controlsFor } from "../controls/controls.js";
import { saveClip, savePicture } from "./capture.js";

const QUIET_ZONE = 4;

/** @param {Uint8Array[]} rows */
function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const canvas = h("canvas", { width: size, height: size, role: "img", "aria-label": "QR code of the link" });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "white";
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = "black";
  for (const [y, row] of rows.entries())
    for (const [x, dark] of row.entries()) if (dark) pen.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1);
  const element = h("button", { type: "button", class: "fs-qr", title: "Enlarge for the room" }, canvas);
  element.onclick = () => element.classList.toggle("fs-enlarged");
  return element;
}

export class Sharing {
  #body = h("div", { class: "fs-share" });
  #status = h("p", { class: "fs-strong-text", role: "status" });
  #link = "";
  #request = { step: 0, paused: false, rows: false };

  /** @param {import("../stage/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.element = dialog("Share", h("div", {}, this.#status, this.#body));
    this.element.onclose = () => stage.send({ type: "unshare" });
  }

  open() {
    this.#link = "";
    write(this.#status, "Making the link…");
    rebuild(this.#body, null, () => []);
    this.#ask({ step: this.stage.clock.step, paused: false, rows: false });
    this.element.showModal();
  }

  /** @param {Spec} changes */
  #ask(changes) {
    // Community Cloud runs the app in a frame under /~/+/, which is not the address to hand out.
    const base = location.origin + location.pathname.replace(/\/~\/\+\/?$/, "/");
    this.stage.send({ type: "share", base, ...Object.assign(this.#request, changes) });
  }

  /** @param {string} text @param {string} what */
  async #copy(text, what) {
    try {
      await navigator.clipboard.writeText(text);
      write(this.#status, `${what} copied.`);
    } catch {
      write(
        this.#status,
        `This browser did not let the page copy. Select the ${what.toLowerCase()} and copy it.`,
      );
    }
  }

  /** @param {Show} show */
  update({ share, runners }) {
    if (!share || !this.element.open) return;
    rebuild(this.#body, share, () => [
      this.#linkPart(share),
      share.qr && qrCode(share.qr),
      this.#filesPart(share, runners.length > 0),
    ]);
    if (!share.link) write(this.#status, "");
    else if (share.link !== this.#link) this.#copy(share.link, "Link");
    this.#link = share.link;
  }

  /** @param {string} what @param {string} text */
  #copyable(what, text) {
    const box = h("input", {
      type: "text",
      readonly: true,
      value: text,
      "aria-label": what,
      class: "fs-grow",
    });
    box.onfocus = () => box.select();
    return h(
      "div",
      { class: "fs-row" },
      box,
      button(`Copy ${what.toLowerCase()}`, () => this.#copy(text, what)),
    );
  }

  /** @param {Spec} share */
  #linkPart({ link, note, offer, step, paused, embed, challenge, challengeNote, qr }) {
    const pause = h("input", {
      type: "checkbox",
      name: "paused",
      checked: paused,
      onchange: () => this.#ask({ paused: !paused }),
    });
    const linked = [
      this.#copyable("Link", link),
      h("label", {}, pause, `Open paused at step ${step.toLocaleString("en")}`),
      !qr && h("small", {}, "This link is too long for a QR code that a room could scan."),
      h("h3", {}, "Make it a challenge"),
      h("div", { class: "fs-block-controls" }, ...controlsFor(challenge, this.stage.send)),
      h("p", { role: "status" }, challengeNote),
      h("h3", {}, "Embed in a course page"),
      this.#copyable("Snippet", embed),
    ];
    const withRows = offer && button(offer, () => this.#ask({ rows: true }), { class: "fs-primary" });
    return h("div", { class: "fs-group" }, note && h("p", {}, note), withRows, ...(link ? linked : []));
  }

  /** @param {Spec} share @param {boolean} playable */
  #filesPart({ files }, playable) {
    const { stage } = this;
    const record = async () => {
      this.element.close();
      stage.root.classList.add("fs-recording");
      await saveClip(stage).finally(() => stage.root.classList.remove("fs-recording"));
    };
    const made = files.map((/** @type {string[]} */ [kind, name]) =>
      button(name, () => stage.send({ type: "download", kind })),
    );
    const captured = playable
      ? [button("Picture (PNG)", () => savePicture(stage)), button("Video clip", record)]
      : [];
    return h(
      "div",
      { class: "fs-group fs-files" },
      h("h3", {}, "Download"),
      h("div", { class: "fs-row" }, ...captured, ...made),
    );
  }
}
