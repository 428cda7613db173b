// Saving files, whether the page or Python makes them.

import { h, write } from "../common/dom.js";

/** @param {string} name @param {Blob} blob */
export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {HTMLCanvasElement} canvas @param {string} name */
export async function saveCanvas(canvas, name) {
  /** @type {Blob | null} */
  const blob = await new Promise((done) => canvas.toBlob(done));
  if (!blob) throw new Error("The picture is too large for this browser.");
  save(name, blob);
}

/** Asks Python for a file, and says how it is getting on. */
export class Downloads {
  status = h("p", { class: "fs-strong-text fs-progress-line", role: "status" });
  #waiting = false;
  #serial = 0;
  #bytes = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {string} words */
  say(words) {
    write(this.status, words);
  }

  /** @param {string} kind @param {number | null} pause */
  ask(kind, pause) {
    [this.#waiting, this.#serial, this.#bytes] = [true, this.stage.queue?.envelope.received ?? 0, 0];
    this.say("Making the file…");
    this.stage.send({ type: "download", kind, pause });
  }

  /** @param {Show & Partial<Reply>} show */
  update({ pieces = [], morePieces, notice }) {
    if (!this.#waiting) return;
    const fresh = pieces.filter(({ serial, keep }) => serial > this.#serial && !keep);
    for (const { serial, name, data, first, last } of fresh) {
      [this.#serial, this.#bytes] = [serial, (first ? 0 : this.#bytes) + data.length];
      this.say(last ? `Saved ${name}.` : `Making ${name}: ${Math.round(this.#bytes / 1e6)} MB so far…`);
    }
    if (morePieces || !this.stage.idle) return;
    this.#waiting = false;
    if (notice) this.say(notice);
  }
}
