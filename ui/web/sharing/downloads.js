// Asks Python for a file, and says how it is getting on.

import { h, write } from "../common/dom.js";

/** @typedef {import("../stage/stage.js").Stage} Stage */

/** The step at which the visitor has stopped the run. One that plays or has ended has none. @param {Stage} stage */
export function pausedStep({ clock, show, banner }) {
  const ended = clock.step === clock.last && show.cue !== clock.step;
  return clock.playing || ended || banner.asking || !show.runners.length ? null : clock.step;
}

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
