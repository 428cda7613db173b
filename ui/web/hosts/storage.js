// Keeps this tab's snapshot and sheets (see ui/session/snapshot.py): in memory for a lost connection, and in the
// browser's storage for a reload. IndexedDB outlives the tab, so it gets a sheet only under AES-GCM, with a key
// that stays in sessionStorage.

import { base64 } from "../common/dom.js";
import { DAY_MS } from "../common/format.js";

/** sessionStorage holds 5 million characters, for up to a dozen sheets in base64 and the snapshot. */
const PLAIN_BYTES = 250_000;
const RECORD = "fitscape snapshot";
/** Each key encrypts one file, so the nonce may be constant. */
const CIPHER = { name: "AES-GCM", iv: new Uint8Array(12) };

/** Where a sheet is in IndexedDB, and its key; or the sheet itself. @typedef {{at: number, key: number[]} | {text: string}} Entry */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** The store, less whatever was put there more than a day ago. Its places are the times of saving. */
async function openStore() {
  if (!database) {
    indexedDB.deleteDatabase("fitscape"); // The last release left sheets there in the clear.
    const opening = indexedDB.open("fitscape sheets");
    opening.onupgradeneeded = () => opening.result.createObjectStore("sheets");
    database = result(opening);
  }
  const store = (await database).transaction("sheets", "readwrite").objectStore("sheets");
  store.delete(IDBKeyRange.upperBound(Date.now() - DAY_MS));
  return store;
}

/** @param {"encrypt" | "decrypt"} way @param {number[]} key @param {ArrayBuffer} bytes */
async function crypt(way, key, bytes) {
  const imported = await crypto.subtle.importKey("raw", new Uint8Array(key), CIPHER.name, false, [way]);
  return crypto.subtle[way](CIPHER, imported, bytes);
}

export class SnapshotStore {
  /** @type {Snapshot | null} */
  snapshot = null;
  /** @type {Map<string, Blob>} */
  #sheets = new Map();
  /** A duplicated tab starts with its original's entries, so a page deletes only what it wrote itself.
   * @type {Map<string, number>} */
  #written = new Map();

  /** @param {boolean} lasting Whether it outlives the page. */
  constructor(lasting) {
    this.lasting = lasting;
    this.#stored(async () => {
      this.snapshot = JSON.parse(sessionStorage.getItem(RECORD) ?? "null");
      await openStore();
    });
  }

  /** A browser may refuse storage, and then only a reload loses anything.
   * @template T @param {() => Promise<T>} work */
  async #stored(work) {
    return this.lasting ? work().catch(console.warn) : undefined;
  }

  /** @param {Snapshot} snapshot */
  keepSnapshot(snapshot) {
    if (snapshot.text === this.snapshot?.text) return;
    for (const name of [...this.#sheets.keys(), ...(this.snapshot?.sheets ?? [])])
      if (!snapshot.sheets.includes(name)) this.#forget(name);
    this.snapshot = snapshot;
    this.#stored(async () => sessionStorage.setItem(RECORD, JSON.stringify(snapshot)));
  }

  /** @param {string} name */
  #forget(name) {
    const at = this.#written.get(name);
    this.#sheets.delete(name);
    this.#written.delete(name);
    this.#stored(async () => {
      sessionStorage.removeItem(`${RECORD} ${name}`);
      if (at) (await openStore()).delete(at);
    });
  }

  /** @param {string} name @param {Blob} file */
  keepSheet(name, file) {
    this.#sheets.set(name, file);
    /** @param {Entry} entry */
    const record = (entry) =>
      this.#sheets.has(name) && sessionStorage.setItem(`${RECORD} ${name}`, JSON.stringify(entry));
    this.#stored(async () => {
      // Over plain HTTP there is no cipher, so only a sheet that suits sessionStorage is kept.
      if (!crypto.subtle) return file.size <= PLAIN_BYTES && record({ text: await base64(file) });
      const [at, key] = [Date.now() + Math.random(), [...crypto.getRandomValues(new Uint8Array(32))]];
      this.#written.set(name, at);
      record({ at, key });
      const sealed = await crypt("encrypt", key, await file.arrayBuffer());
      await result((await openStore()).put(sealed, at));
    });
  }

  /** @param {string} name */
  async #read(name) {
    /** @type {Entry | null} */
    const entry = JSON.parse(sessionStorage.getItem(`${RECORD} ${name}`) ?? "null");
    if (!entry || "text" in entry) return entry?.text;
    const sealed = await result((await openStore()).get(entry.at));
    if (!sealed) return;
    const file = new Blob([await crypt("decrypt", entry.key, sealed)]);
    this.#sheets.set(name, file);
    return base64(file);
  }

  /** Those of the snapshot's sheets that are still here. */
  async sheets() {
    /** @type {Record<string, string>} */
    const found = {};
    for (const name of this.snapshot?.sheets ?? []) {
      const file = this.#sheets.get(name);
      const text = await (file ? base64(file) : this.#stored(() => this.#read(name)));
      if (text) found[name] = text;
    }
    return found;
  }
}

const OWN_WORDS = "fitscape own words";
const MOST_OWN_WORDS = 200;

/** The latest titles and notes typed in this tab, which are therefore not a sender's. They outlast a reload.
 * @param {...string} typed Those to add. @returns {string[]} */
export function ownWords(...typed) {
  try {
    const words = [...JSON.parse(sessionStorage.getItem(OWN_WORDS) ?? "[]"), ...typed];
    if (typed.length) sessionStorage.setItem(OWN_WORDS, JSON.stringify(words.slice(-MOST_OWN_WORDS)));
    return words;
  } catch {
    return []; // Storage is switched off.
  }
}

const FINISHED = "fitscape finished lessons";
/** All there is where storage is blocked. @type {Set<string>} */
const finishedHere = new Set();

/** The lessons that the visitor has finished. Only their browser knows. */
export function finishedLessons() {
  try {
    return new Set([...finishedHere, ...(localStorage.getItem(FINISHED) ?? "").split(" ")]);
  } catch {
    return finishedHere;
  }
}

/** @param {string} name */
export function finishLesson(name) {
  if (finishedHere.has(name)) return;
  finishedHere.add(name);
  try {
    localStorage.setItem(FINISHED, [...finishedLessons()].join(" "));
  } catch {}
}
