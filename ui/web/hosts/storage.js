// Keeps this tab's snapshot and sheets (see ui/session/snapshot.py): in memory for a lost connection, and in the
// browser's storage for a reload.

import { base64 } from "../common/dom.js";

const DAY_MS = 86_400_000;
const RECORD = "fitscape snapshot";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** The store, less whatever was put there more than a day ago. Keys are the times of saving. */
async function openStore() {
  if (!database) {
    const opening = indexedDB.open("fitscape");
    opening.onupgradeneeded = () => opening.result.createObjectStore("points");
    database = result(opening);
  }
  const store = (await database).transaction("points", "readwrite").objectStore("points");
  store.delete(IDBKeyRange.upperBound(Date.now() - DAY_MS));
  return store;
}

export class SnapshotStore {
  /** @type {Snapshot | null} */
  snapshot = null;
  /** @type {Map<string, Blob>} */
  #sheets = new Map();
  /** Where each sheet is stored. Only this tab knows its keys. @type {Record<string, number>} */
  #keys = {};
  /** A duplicated tab starts with its original's keys, so a page deletes only what it wrote itself. */
  #written = new Set();

  /** @param {boolean} lasting Whether it outlives the page. */
  constructor(lasting) {
    this.lasting = lasting;
    this.#stored(async () => {
      const kept = JSON.parse(sessionStorage.getItem(RECORD) ?? "null");
      if (kept) [this.snapshot, this.#keys] = kept;
      await openStore();
    });
  }

  /** A browser may refuse storage, and then only a reload loses anything. @param {() => Promise<unknown>} work */
  async #stored(work) {
    if (this.lasting) await work().catch(console.warn);
  }

  /** @param {Snapshot} snapshot */
  keepSnapshot(snapshot) {
    if (snapshot.text === this.snapshot?.text) return;
    this.snapshot = snapshot;
    for (const name of [...this.#sheets.keys(), ...Object.keys(this.#keys)]) {
      if (snapshot.sheets.includes(name)) continue;
      const key = this.#keys[name];
      if (this.#written.delete(key)) this.#stored(async () => (await openStore()).delete(key));
      this.#sheets.delete(name);
      delete this.#keys[name];
    }
    this.#record();
  }

  /** @param {string} name @param {Blob} file */
  keepSheet(name, file) {
    const key = Date.now() + Math.random();
    this.#sheets.set(name, file);
    this.#keys[name] = key;
    this.#written.add(key);
    // A private window of Safari stores bytes, but no Blob.
    this.#stored(() => file.arrayBuffer().then(async (bytes) => result((await openStore()).put(bytes, key))));
    this.#record();
  }

  #record() {
    this.#stored(async () => sessionStorage.setItem(RECORD, JSON.stringify([this.snapshot, this.#keys])));
  }

  /** Those of the snapshot's sheets that are still here. */
  async sheets() {
    /** @type {Record<string, string>} */
    const found = {};
    for (const name of this.snapshot?.sheets ?? []) {
      if (!this.#sheets.has(name) && name in this.#keys)
        await this.#stored(async () => {
          const bytes = await result((await openStore()).get(this.#keys[name]));
          if (bytes) this.#sheets.set(name, new Blob([bytes]));
        });
      const file = this.#sheets.get(name);
      if (file) found[name] = await base64(file);
    }
    return found;
  }
}
