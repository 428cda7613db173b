// The entry points that Streamlit calls, again on each change of their data.

import { Stage } from "../stage/stage.js";
import { addressNow } from "./address.js";
import { floatAbove, plotlyFrom, warnIfTooOld } from "./browser.js";
import { Connection } from "./connection.js";
import { GestureQueue } from "./queue.js";

const IDLE_MS = 20_000;

/** The page's end of ui/server/drag_line.py. It is open only around drags, so it is never stale for long. */
class DragLine {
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

const queue = new GestureQueue();
/** @type {Connection | undefined} */
let connection;
/** @type {DragLine | undefined} */
let line;

/** @typedef {{plotly: string, line: string}} Addresses */

/** @param {HTMLElement} parent @param {Addresses} addresses */
function connect(parent, addresses) {
  warnIfTooOld(parent);
  const made = new Connection(new Stage(parent, plotlyFrom(addresses.plotly), queue), queue);
  floatAbove(made);
  made.stage.drawer?.useHostsSidebar();
  line = new DragLine(addresses.line, (bytes) => made.receive(bytes));
  // Community Cloud shows the app in a frame, and copies to its own address what Streamlit tells it this way.
  made.onAddress = (queryParams) =>
    window !== window.parent &&
    location.pathname.includes("/~/+/") &&
    window.parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams }, location.origin);
  const app = /** @type {HTMLElement} */ (document.querySelector("[data-testid=stApp]") ?? document.body);
  // The stage says that it is offline, and goes on taking edits. Streamlit's dialog would block those.
  const dialogs = new MutationObserver(() => {
    const close = "[data-testid=stDialog] button[aria-label=Close]";
    /** @type {HTMLElement | null} */ (document.querySelector(close))?.click();
  });
  const watch = new MutationObserver(() => {
    const online = app.dataset.testConnectionState === "CONNECTED";
    made.report({ connected: online });
    line?.close();
    if (online) dialogs.disconnect();
    else dialogs.observe(document.body, { childList: true, subtree: true });
    // The server may have forgotten the page, and only a run of the whole script makes it known again.
    if (online) queue.reconnect();
  });
  watch.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return made;
}

/** @param {Component<Uint8Array>} component @param {Addresses} addresses */
export function stage({ data, parentElement, setStateValue }, addresses) {
  queue.post = (message) => line?.carry(message) || setStateValue("message", message);
  // A link of the static site has its scene where the server could not read it.
  const unread = !connection && location.hash.includes("=") && addressNow();
  connection ??= connect(parentElement, addresses);
  const { root } = connection.stage;
  if (root.parentElement !== parentElement) {
    parentElement.append(root);
    floatAbove(connection);
  }
  if (unread) connection.stage.send({ type: "address", query: unread });
  connection.receive(data);
}

/**
 * It sits outside the stage's fragment, so its trigger reruns the whole page. That is the one way to
 * interrupt long work, and to reach a new session.
 * @param {Component<null>} component
 */
export function page({ setTriggerValue }) {
  queue.interrupt = () => setTriggerValue("nudge", true);
}
