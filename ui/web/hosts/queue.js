// Carries gestures to Python. Each message repeats whatever has not been heard yet, so no edit is ever lost,
// and a host may pass over all but the latest. A few are in flight at once, which hides a long round trip.

const SPACING_MS = 28;
const MOST_IN_FLIGHT = 6;
const INTERRUPT_MS = 400;
const RETRY_MS = 4000;

export class GestureQueue {
  #sender = Math.random().toString(36).slice(2);
  /** @type {(Gesture & {number: number})[]} */
  #pending = [];
  /** The last gesture of each message that has not been answered. @type {number[]} */
  #inFlight = [];
  #last = 0;
  #posts = 0;
  #postedAt = 0;
  #next = 0;
  #retry = 0;
  #interruptTimer = 0;
  #reconnecting = false;
  /** What goes with every message: see Message in ui/session/reply.py. @type {Spec} */
  envelope = {};
  /** The number of the last reply. */
  seen = 0;
  /** @type {(message: Spec) => void} */
  post = () => {};
  /** Asks the host to drop long work for the newer edit. */
  interrupt = () => {};
  /** @type {Send} */
  onSend = () => {};
  /** Told whether an answer is overdue. @type {(overdue: boolean) => void} */
  onOverdue = () => {};

  get idle() {
    return this.#pending.length === 0;
  }

  /** @param {Gesture} gesture */
  send(gesture) {
    const [before, waiting] = [this.#pending.at(-1), !this.idle];
    if (gesture.drag && before?.drag === gesture.drag && before.type === gesture.type) this.#pending.pop();
    this.#pending.push({ ...gesture, number: ++this.#last });
    this.onSend(gesture);
    // Nobody asked for the ranking of curves, so it gives way at once.
    const patience = before?.type === "rank" ? SPACING_MS : INTERRUPT_MS;
    if (waiting) this.#interruptTimer ||= setTimeout(() => this.interrupt(), patience);
    this.#postWhenDue();
  }

  /** @param {Record<string, number>} heard @returns {boolean} Whether this page has been heard from. */
  acknowledge(heard) {
    this.#reconnecting = false;
    const number = heard[this.#sender];
    if (number === undefined) return false;
    this.#pending = this.#pending.filter((gesture) => gesture.number > number);
    if (this.idle || this.#inFlight[0] <= number) {
      this.#inFlight = this.#inFlight.filter((last) => last > number);
      for (const timer of [this.#interruptTimer, this.#retry]) clearTimeout(timer);
      this.#interruptTimer = 0;
      this.onOverdue(false);
      if (!this.idle) this.#retryLater(0);
    }
    this.#postWhenDue();
    return true;
  }

  /** After a lost connection, when nothing that was posted may have arrived, and the host may not know the page. */
  reconnect() {
    this.#inFlight = [];
    this.#reconnecting = true;
    this.interrupt();
  }

  #postWhenDue() {
    clearTimeout(this.#next);
    if (this.idle || this.#inFlight.at(-1) === this.#last) return;
    // A release never waits for the moves before it, which may have gone down a dead line.
    if (this.#inFlight.length >= MOST_IN_FLIGHT && this.#pending.at(-1)?.type !== "release") return;
    const wait = this.#inFlight.length ? this.#postedAt + SPACING_MS - performance.now() : 0;
    if (wait > 0) this.#next = setTimeout(() => this.flush(), wait);
    else this.flush();
  }

  /** Posts now, even if there is only the envelope to send. */
  flush() {
    this.#postedAt = performance.now();
    if (!this.idle && !this.#inFlight.length) this.#retryLater(0);
    if (!this.idle && this.#inFlight.at(-1) !== this.#last) this.#inFlight.push(this.#last);
    // Streamlit passes on only a message that differs from the one before.
    this.post({
      ...this.envelope,
      sender: this.#sender,
      seen: this.seen,
      post: ++this.#posts,
      gestures: [...this.#pending],
    });
  }

  /** @param {number} tries */
  #retryLater(tries) {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => {
      this.onOverdue(tries > 0);
      // Streamlit would join the two into one request, for a part of the page that it may have forgotten.
      if (this.#reconnecting) this.interrupt();
      else this.flush();
      this.#retryLater(tries + 1);
    }, RETRY_MS);
  }
}

let drags = 0;

/** A name for one drag. All its edits make one step to undo. */
export function newDrag() {
  return `${Date.now()}.${++drags}`;
}

/** The id of a row or a beat that the page makes before Python has heard of it. */
export const newId = () => Math.floor(Math.random() * 2 ** 52);
