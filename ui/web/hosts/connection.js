// The page's end of `reply`, on any host. It keeps the address and the snapshot, gathers files from their pieces,
// and hands the snapshot back when it meets a session that does not know the page.

import { h, write } from "../common/dom.js";
import { Wire } from "../common/wire.js";
import { save } from "../sharing/downloads.js";
import { addressNow, writeAddress } from "./address.js";
import { SnapshotStore } from "./storage.js";

const SMALL_BYTES = 30_000;

export class Connection {
  /** @type {SnapshotStore | null} */
  #store = null;
  #wire = new Wire();
  #session = "";
  #restoring = false;
  #visits = 0;
  #pushNext = false;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #parts = [];
  /** @type {(search: string) => void} */
  onAddress = () => {};
  /** Says so when Python cannot be reached. */
  notice = h("p", { class: "fs-offline", role: "status", "data-testid": "offline" });
  #state = { connected: true, overdue: false };

  /** @param {Stage} stage @param {import("./queue.js").GestureQueue} queue */
  constructor(stage, queue) {
    this.stage = stage;
    this.queue = queue;
    stage.root.append(this.notice);
    queue.onOverdue = (overdue) => this.report({ overdue });
    addEventListener("popstate", () => stage.send({ type: "address", query: addressNow() }));
  }

  /** @param {{connected?: boolean, overdue?: boolean}} [change] */
  report(change) {
    const { connected, overdue } = Object.assign(this.#state, change);
    let words = "";
    if (!connected)
      words = "Offline: the connection is lost. Your edits are kept, and take effect as soon as it is back.";
    else if (this.#restoring) words = "Bringing your work back…";
    else if (overdue) words = "No answer yet. Your edits are kept, and take effect in order.";
    write(this.notice, words);
  }

  /** @param {Uint8Array} bytes */
  receive(bytes) {
    const show = /** @type {(Show & Reply) | null} */ (this.#wire.decode(bytes));
    const { queue } = this;
    const { seen } = this.#wire;
    if (show?.session === this.#session && seen < queue.seen) return; // Overtaken by the drag line.
    queue.seen = seen;
    if (!show) return queue.flush();
    // Embeds on one page would share their storage, and each starts afresh from its snippet anyway.
    this.#store ??= new SnapshotStore(!show.embedded);
    if (show.session !== this.#session) this.#joinSession(show, this.#store);
    const known = queue.acknowledge(show.heard);
    if (!known && (this.#restoring || !queue.idle)) return; // It would take back what is on show.
    if (this.#restoring) {
      this.#restoring = false;
      queue.envelope = { session: show.session };
      this.report();
      queue.flush(); // Or Streamlit would send the kept sheets again with every change in the sidebar.
    }
    this.#collectPieces(show, this.#store);
    if (show.snapshot) this.#store.keepSnapshot(show.snapshot);
    this.#writeAddress(show);
    this.stage.present(show);
  }

  /** @param {Show & Reply} show @param {SnapshotStore} store */
  async #joinSession({ session, snapshot, visits }, store) {
    const [reloaded, { queue }, kept] = [!this.#session, this, store.snapshot];
    [this.#session, this.#visits, this.#parts] = [session, visits, []];
    this.#restoring = Boolean(kept && kept.text !== snapshot?.text);
    this.report();
    if (kept && this.#restoring) {
      queue.envelope = { session: "" }; // Until the snapshot is ready to go first, no gesture may count.
      const sheets = await store.sheets();
      if (session !== this.#session) return;
      queue.envelope = { session, snapshot: kept.text, sheets, address: reloaded ? addressNow() : null };
    } else queue.envelope = { session };
    this.stage.drawer?.resume();
    this.stage.chooser?.resume();
    if (this.#restoring || !queue.idle) queue.flush();
  }

  /** @param {Reply} reply @param {SnapshotStore} store */
  #collectPieces({ pieces, morePieces }, store) {
    const { envelope } = this.queue;
    const fresh = pieces.filter(({ serial }) => serial > (envelope.received ?? 0));
    for (const { serial, name, keep, data, first, last } of fresh) {
      if (first) this.#parts = [];
      this.#parts.push(data);
      envelope.received = serial;
      if (!last) continue;
      const file = new Blob(this.#parts.splice(0));
      if (keep) store.keepSheet(name, file);
      else save(name, file);
    }
    // The receipt for a small piece can wait for the next gesture.
    const large = fresh.some(({ data }) => data.length > SMALL_BYTES);
    if ((morePieces || large) && this.queue.idle && !this.stage.dragging) this.queue.flush();
  }

  /** An edit replaces the history's entry, and another scene adds one. @param {Show & Reply} show */
  #writeAddress({ address, visits, embedded }) {
    this.#pushNext ||= visits > this.#visits && !embedded;
    this.#visits = visits;
    // While Back or Forward is unanswered, the bar is ahead of this reply.
    if (address === undefined || !this.queue.idle) return;
    if (writeAddress(address, this.#pushNext)) this.onAddress(location.search);
    this.#pushNext = false;
  }
}
