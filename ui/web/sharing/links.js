// Handing a link over: in a box, as a QR code, or on the clipboard of any browser, also over plain HTTP.

import { drawing, h } from "../common/dom.js";

const QUIET_ZONE = 4;

/** @param {string} label */
export function linkBox(label) {
  const box = h("input", { type: "text", readonly: true, "aria-label": label, class: "fs-grow" });
  box.onfocus = () => box.select();
  return box;
}

/** It fills the screen when clicked. @param {Uint8Array[]} rows */
export function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const dark = rows
    .flatMap((row, y) => Array.from(row, (on, x) => (on ? `M${x} ${y}h1v1h-1z` : "")))
    .join("");
  const code = drawing("", `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`, [["", dark]]);
  const image = h("span", { role: "img", "aria-label": "QR code of the link" }, code);
  const element = h("button", { class: "fs-qr", title: "Enlarge for the room" }, image);
  element.onclick = () => element.classList.toggle("fs-enlarged");
  return element;
}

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
