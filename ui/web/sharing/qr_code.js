// A link's QR code, which fills the screen when clicked.

import { h } from "../common/dom.js";

const QUIET_ZONE = 4;

/** @param {Uint8Array[]} rows */
export function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const canvas = h("canvas", { width: size, height: size, role: "img", "aria-label": "QR code of the link" });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "white";
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = "black";
  for (const [y, row] of rows.entries())
    for (const [x, dark] of row.entries()) if (dark) pen.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1);
  const element = h("button", { type: "button", class: "fs-qr", title: "Enlarge for the room" }, canvas);
  element.onclick = () => element.classList.toggle("fs-enlarged");
  return element;
}
