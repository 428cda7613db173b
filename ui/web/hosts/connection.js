// The page's end of `reply`, on any host. It keeps the address and the desk, gathers files from their pieces,
// and hands the desk back when it meets a session that does not know the page.

import { save } from "../common/dom.js";
import { Wire } from "../common/wire.js";
import { Vault } from "./vault.js";

/** Parameters of the address that belong to the host. */
const HOST_PARAMETERS = ["embed", "embed_options"];
const SMALL_BYTES = 30_000;

export function addressNow() {
  const query = [...new URLSearchParams(location.search)];
  return Object.fromEntries(query.filter(([name]) => !HOST_PARAMETERS.includes(name)));
}

export class Connection {
  /** @type {Vault | null} */
  #vault = null;
  #wire = new Wire();
  #session = "";
  #restoring = false;
  #visits = 0;
  #pushNext = false;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #parts = [];
  /** @type {(search: string) => void} */
  onAddress = () => {};

  /** @param {import("../stage/stage.js").Stage} stage @param {import("./courier.js").Courier} courier */
  constructor(stage, courier) {
    this.stage = stage;
    this.courier = courier;
    courier.onOverdue = (overdue) => {
      stage.offline.overdue = overdue;
    };
    addEventListener("popstate", () => stage.send({ type: "address", query: addressNow() }));
  }

  /** @param {Uint8Array} bytes */
  receive(bytes) {
    const show = /** @type {(Show & Reply) | null} */ (this.#wire.decode(bytes));
    const { courier } = this;
    const { seen } = this.#wire;
    if (show?.session === this.#session && seen < courier.seen) return; // Overtaken by the drag line.
    courier.seen = seen;
    if (!show) return courier.flush();
    // Embeds on one page would share their storage, and each starts afresh from its snippet anyway.
    this.#vault ??= new Vault(!show.embedded);
    if (show.session !== this.#session) this.#meet(show, this.#vault);
    const known = courier.acknowledge(show.heard);
    if (!known && (this.#restoring || !courier.idle)) return; // It would take back what is on show.
    if (this.#restoring) {
      this.#restoring = false;
      courier.envelope = { session: show.session };
      this.stage.offline.restoring = false;
      courier.flush(); // Or Streamlit would send the kept sheets again with every change in the sidebar.
    }
    this.#gather(show, this.#vault);
    if (show.desk) this.#vault.keepDesk(show.desk);
    this.#follow(show);
    this.stage.present(show);
  }

  /** @param {Show & Reply} show @param {Vault} vault */
  async #meet({ session, desk, visits }, vault) {
    const [reloaded, { courier }, kept] = [!this.#session, this, vault.desk];
    [this.#session, this.#visits, this.#parts] = [session, visits, []];
    this.#restoring = this.stage.offline.restoring = Boolean(kept && kept.text !== desk?.text);
    if (kept && this.#restoring) {
      courier.envelope = { session: "" }; // Until the desk is ready to go first, no gesture may count.
      const sheets = await vault.sheets();
      if (session !== this.#session) return;
      courier.envelope = { session, desk: kept.text, sheets, address: reloaded ? addressNow() : null };
    } else courier.envelope = { session };
    this.stage.drawer?.resume();
    if (this.#restoring || !courier.idle) courier.flush();
  }

  /** @param {Reply} reply @param {Vault} vault */
  #gather({ pieces, morePieces }, vault) {
    const { envelope } = this.courier;
    const fresh = pieces.filter(({ serial }) => serial > (envelope.received ?? 0));
    for (const { serial, name, keep, data, first, last } of fresh) {
      if (first) this.#parts = [];
      this.#parts.push(data);
      envelope.received = serial;
      if (!last) continue;
      const file = new Blob(this.#parts.splice(0));
      if (keep) vault.keepSheet(name, file);
      else save(name, file);
    }
    // The receipt for a small piece can wait for the next gesture.
    const large = fresh.some(({ data }) => data.length > SMALL_BYTES);
    if ((morePieces || large) && this.courier.idle && !this.stage.dragging) this.courier.flush();
  }

  /** An edit replaces the history's entry, and another scene adds one. @param {Show & Reply} show */
  #follow({ address, visits, embedded }) {
    this.#pushNext ||= visits > this.#visits && !embedded;
    this.#visits = visits;
    // While Back or Forward is unanswered, the bar is ahead of this reply.
    if (address === undefined || !this.courier.idle) return;
    const hosts = [...new URLSearchParams(location.search)].filter(([name]) =>
      HOST_PARAMETERS.includes(name),
    );
    const query = [String(new URLSearchParams(hosts)), address].filter(Boolean).join("&");
    const push = this.#pushNext;
    this.#pushNext = false;
    if (String(new URLSearchParams(query)) === String(new URLSearchParams(location.search))) return;
    const search = query && `?${query}`;
    try {
      history[push ? "pushState" : "replaceState"](
        history.state,
        "",
        location.pathname + search + location.hash,
      );
      this.onAddress(search);
    } catch (error) {
      console.warn(error); // Safari refuses more than a hundred changes in ten seconds.
    }
  }
}
