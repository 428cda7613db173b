// Keeps this tab's own points in the browser, so that a reload loses nothing though the server stores nothing.

const DAY_MS = 86_400_000;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The store, less whatever was put there more than a day ago. Keys are the times of saving. */
async function openStore() {
  const opening = indexedDB.open("fitscape");
  opening.onupgradeneeded = () => opening.result.createObjectStore("points");
  const store = (await result(opening)).transaction("points", "readwrite").objectStore("points");
  store.delete(IDBKeyRange.upperBound(Date.now() - DAY_MS));
  return store;
}

export const forgetOld = openStore;

/** A duplicated tab starts with its original's key, so a page deletes only what it wrote itself. */
let written = 0;

/** Only this tab knows its key. */
const ownKey = () => Number(sessionStorage.getItem("fitscape points"));

/** @param {Uint8Array} points */
export async function keep(points) {
  const store = await openStore();
  const key = Date.now() + Math.random();
  store.delete(written);
  written = key;
  await result(store.put(points, key));
  sessionStorage.setItem("fitscape points", String(key));
}

/** @returns {Promise<string | null>} The kept bytes as base64. */
export async function fetchKept() {
  const points = await result((await openStore()).get(ownKey()));
  if (!points) return null;
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([points]));
  await new Promise((resolve) => reader.addEventListener("load", resolve));
  return String(reader.result).split(",")[1];
}
