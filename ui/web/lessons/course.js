// Which lessons the visitor has finished. Only their browser knows.

const KEY = "fitscape finished lessons";
/** All there is where storage is blocked. @type {Set<string>} */
const finishedHere = new Set();

function finished() {
  try {
    return new Set([...finishedHere, ...(localStorage.getItem(KEY) ?? "").split(" ")]);
  } catch {
    return finishedHere;
  }
}

/** @param {string} name */
export function finish(name) {
  if (finishedHere.has(name)) return;
  finishedHere.add(name);
  try {
    localStorage.setItem(KEY, [...finished()].join(" "));
  } catch {}
}

/** Ticks the cards of finished lessons, and picks out the first of the rest. @param {Spec[]} items */
export function markFinished(items) {
  const done = finished();
  let next = "";
  /** @param {Spec} item @returns {Spec} */
  const marked = (item) => {
    if (item.items) return { ...item, items: item.items.map(marked) };
    if (item.gesture?.type !== "lesson") return item;
    const { name } = item.gesture;
    if (!done.has(name)) next ||= name;
    return { ...item, finished: done.has(name), chosen: name === next };
  };
  return items.map(marked);
}
