// Carries gestures to Python. One message is in flight at a time, since a queue of pointer moves would lag
// by seconds. Each message repeats whatever has not been heard yet, so no edit is ever lost.

const PATIENCE_MS = 400;
const RETRY_MS = 4000;

export class Courier {
  #page = Math.random().toString(36).slice(2);
  /** @type {Spec[]} */
  #unheard = [];
  #last = 0;
  #sent = 0;
  #posts = 0;
  #timer = 0;
  /** @type {(message: Spec) => void} */
  post = () => {};
  /** Asks the server to drop long work for the newer edit. */
  interrupt = () => {};

  get idle() {
    return this.#unheard.length === 0;
  }

  /** @param {Spec} gesture */
  send(gesture) {
    const waiting = this.#sent >= (this.#unheard[0]?.number ?? Infinity);
    const before = this.#unheard.at(-1);
    const unsent = before !== undefined && before.number > this.#sent;
    if (unsent && gesture.drag && before.drag === gesture.drag && before.type === gesture.type)
      this.#unheard.pop();
    this.#unheard.push({ ...gesture, number: ++this.#last });
    if (!waiting) this.#flush();
    else if (!unsent) this.#flushIn(PATIENCE_MS, this.interrupt);
  }

  /** @param {[string, number]} heard The page and the number of the last gesture that Python has applied. */
  acknowledge([page, number]) {
    if (page !== this.#page) return;
    this.#unheard = this.#unheard.filter((gesture) => gesture.number > number);
    if (this.idle) clearTimeout(this.#timer);
    else if (number >= this.#sent) this.#flush();
  }

  #flush() {
    this.#sent = this.#last;
    this.post({ page: this.#page, post: ++this.#posts, gestures: [...this.#unheard] });
    this.#flushIn(RETRY_MS, () => {});
  }

  /** @param {number} delay @param {() => void} then */
  #flushIn(delay, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#flush();
      then();
    }, delay);
  }
}

let drags = 0;

/** A name for one drag. All its edits make one step to undo. */
export function newDrag() {
  return `${Date.now()}.${++drags}`;
}
