// The static site's page. It plays a show that was made with the site while Python loads in a worker.

import { h, write } from "../common/dom.js";
import { decode } from "../common/wire.js";
import { Stage } from "../stage/stage.js";
import { addressNow } from "./address.js";
import { Connection } from "./connection.js";
import { plotlyFrom } from "./plotly.js";
import { GestureQueue } from "./queue.js";

/**
 * What tools/site writes into the page. Addresses are relative to it.
 * @typedef {object} Build
 * @property {string} worker
 * @property {string} runtime
 * @property {string[]} archives
 * @property {number} bytes
 * @property {string} plotly
 * @property {Record<string, string>} shows By the query that opens each.
 */

class Progress {
  #words = h("span");
  #bar = h("progress", { "aria-label": "Progress" });
  element = h(
    "div",
    { class: "fs-progress", "data-testid": "progress", role: "status" },
    this.#words,
    this.#bar,
  );

  /** @param {string} work Empty when it is done. @param {number} [share] */
  show(work, share) {
    this.element.hidden = !work;
    this.#bar.hidden = share === undefined;
    this.#bar.value = share ?? 0;
    write(this.#words, work);
  }
}

/** @param {string} address */
const whole = (address) => new URL(address, location.href).href;

/** @param {Build} build @param {Stage} stage @param {GestureQueue} queue @param {Progress} progress @param {boolean} embedded */
function startPython(build, stage, queue, progress, embedded) {
  const connection = new Connection(stage, queue);
  const worker = new Worker(build.worker, { type: "module" });
  const fail = () => progress.show("Python could not be loaded. Check the connection, and reload the page.");
  let wanted = "";
  worker.onerror = fail;
  worker.onmessage = ({ data: { bytes, work, share, failed } }) => {
    if (failed) {
      console.error(failed);
      return fail();
    }
    progress.show(work ?? "", share);
    if (!bytes) return;
    if (!wanted) ready();
    connection.receive(bytes);
  };
  function ready() {
    stage.root.removeAttribute("data-loading");
    queue.interrupt = () => {
      URL.revokeObjectURL(wanted);
      wanted = URL.createObjectURL(new Blob());
      queue.flush();
    };
    wanted = URL.createObjectURL(new Blob());
    queue.post = (message) => worker.postMessage({ message: JSON.stringify(message), wanted });
    // Only now, so that it finds the large files in the browser's cache.
    navigator.serviceWorker?.register("offline.js").catch(console.warn);
  }
  const opening = { sender: "host", gestures: [{ type: "address", query: addressNow(), number: 1 }] };
  worker.postMessage({
    runtime: whole(build.runtime),
    archives: build.archives.map(whole),
    bytes: build.bytes,
    embedded,
    opening: JSON.stringify(opening),
  });
}

/** @param {HTMLElement} parent @param {Build} build */
export async function start(parent, build) {
  const embedded = new URLSearchParams(location.search).get("embed") === "true";
  const [queue, progress] = [new GestureQueue(), new Progress()];
  const stage = new Stage(parent, plotlyFrom(build.plotly), queue);
  stage.root.classList.toggle("fs-static", true);
  stage.root.toggleAttribute("data-loading", true);
  stage.root.append(progress.element);
  progress.show("Loading Python…", 0);
  if (!embedded && innerWidth > 1000) stage.drawer?.toggle(true);

  /** @param {Record<string, string>} query @param {Spec} changes */
  async function playMade(query, changes) {
    const file = build.shows[String(new URLSearchParams(query))];
    const reply = file ? await fetch(file).catch(() => null) : null;
    if (!reply?.ok) return;
    const show = decode(new Uint8Array(await reply.arrayBuffer()));
    if (stage.root.hasAttribute("data-loading")) stage.present(/** @type {Show} */ ({ ...show, ...changes }));
  }
  queue.onSend = (gesture) => {
    if (gesture.type === "lesson" && stage.root.hasAttribute("data-loading"))
      playMade({ lesson: gesture.name }, { embedded, take: stage.show.take + 1 });
  };
  await playMade(addressNow(), { embedded });
  // After the first picture, which should have the line and the processor to itself.
  setTimeout(() => startPython(build, stage, queue, progress, embedded), 100);
}
