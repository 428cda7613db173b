// The page's end of ui/server/drag_line.py. It is open only around drags, so it is never stale for long.

const IDLE_MS = 20_000;

export class DragLine {
  /** @type {WebSocket | null} */
  #socket = null;
  #tried = "";
  #idle = 0;

  /** @param {string} address @param {(bytes: Uint8Array) => void} receive */
  constructor(address, receive) {
    this.address = address.replace(/^http/, "ws");
    this.receive = receive;
  }

  /** @param {Spec} message @returns {boolean} Whether it has gone this way. */
  carry(message) {
    const { dragging, drag } = message.gestures.at(-1) ?? {};
    if (!dragging || !message.session || message.snapshot) return false;
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.close(), IDLE_MS);
    if (this.#socket?.readyState === WebSocket.OPEN) {
      // Bytes, as of an upload, do not survive JSON.
      if (message.gestures.some((/** @type {Gesture} */ gesture) => !gesture.drag)) return false;
      this.#socket.send(JSON.stringify(message));
      return true;
    }
    if (this.#tried !== drag) this.#open();
    this.#tried = drag; // A host that refuses the line is asked once in a drag.
    return false;
  }

  #open() {
    this.close();
    const socket = new WebSocket(this.address);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.receive(new Uint8Array(data));
    this.#socket = socket;
  }

  close() {
    if (this.#socket) this.#socket.onmessage = null;
    this.#socket?.close();
    this.#socket = null;
  }
}
