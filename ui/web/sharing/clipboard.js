// Copying text, on any browser and over plain HTTP.

import { h } from "../common/dom.js";

/** The only way on a page that is not served over HTTPS. @param {string} text */
function copyBySelecting(text) {
  const focused = document.activeElement;
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  try {
    if (document.execCommand("copy")) return true;
    // Safari copies only while something is selected, and nothing outside an open dialog can be.
    const box = h("textarea", { class: "fs-unseen", readonly: true }, text);
    (document.querySelector("dialog[open]") ?? document.body).append(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    if (focused instanceof HTMLElement) focused.focus();
    return copied;
  } finally {
    document.removeEventListener("copy", fill);
  }
}

/**
 * Call it within the click, as Safari requires: text that is not known yet goes in as a promise.
 * Empty text leaves the clipboard alone.
 * @param {string | Promise<string>} text @returns {Promise<boolean>} Whether the clipboard now holds it.
 */
export async function copy(text) {
  if (!text) return false;
  if (navigator.clipboard)
    try {
      if (typeof text === "string") await navigator.clipboard.writeText(text);
      else {
        const blob = text.then((known) =>
          known ? new Blob([known], { type: "text/plain" }) : Promise.reject(),
        );
        blob.catch(() => {});
        await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
      }
      return true;
    } catch {
      // A frame that has not been allowed the clipboard may still copy a selection.
    }
  const known = typeof text === "string" ? text : await text;
  return Boolean(known) && copyBySelecting(known);
}
