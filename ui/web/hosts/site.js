// The static site's page. While Python loads in a worker, it plays a show that was made with the site, or
// previews the link.

import { button, h, write } from "../common/dom.js";
import { decode } from "../common/wire.js";
import { Stage } from "../stage/stage.js";
import { addressNow, baseAddress, keepAddressInFragment } from "./address.js";
import { fetched, floatAbove, plotlyFrom, warnIfTooOld } from "./browser.js";
import { Connection } from "./connection.js";
import { preview } from "./preview.js";
import { download } from "./python.js";
import { GestureQueue } from "./queue.js";

/**
 * What tools/site writes into the page. Addresses are relative to it.
 * @typedef {object} Build
 * @property {import("./python.js").Download} worker
 * @property {import("./python.js").PythonFiles} python
 * @property {string} plotly
 * @property {Record<string, string>} shows By the query that opens each.
 * @property {Record<string, string>} galleries By the name of each one's dialog.
 * @property {string} known For previews.
 */

/** An embed that is only scrolled past is not in sight for this long. */
const IN_SIGHT_MS = 300;

class Progress {
  #words = h("span");
  #bar = h("progress", { "aria-label": "Progress" });
  #retry = button("Try again", () => {}, { class: "fs-primary" });
  element = h(
    "div",
    { class: "fs-progress", "data-testid": "progress", role: "status", hidden: true },
    this.#words,
    this.#bar,
    this.#retry,
  );

  /** @param {string} work Empty when it is done. @param {number} [share] None if it is not known. */
  show(work, share) {
    [this.element.hidden, this.#bar.hidden, this.#retry.hidden] = [!work, false, true];
    this.element.classList.remove("fs-failed");
    if (share === undefined) this.#bar.removeAttribute("value");
    else this.#bar.value = share;
    write(this.#words, work);
  }

  /** @param {string} words @param {() => void} retry */
  fail(words, retry) {
    this.show(words);
    [this.#bar.hidden, this.#retry.hidden, this.#retry.onclick] = [true, false, retry];
    this.element.classList.add("fs-failed");
  }
}

class Site {
  #queue = new GestureQueue();
  #progress = new Progress();
  #preview = h("div", { class: "fs-link-preview" });
  #opened = addressNow();
  #embedded = new URLSearchParams(location.search).get("embed") === "true";
  #loading = true;
  /** Counts the scenes asked for while it loads. */
  #turn = 0;
  /** While Python loads, nothing else refers to it, and a browser may collect such a worker. @type {Worker | undefined} */
  #worker;
  #stage;
  #connection;

  /** @param {HTMLElement} parent @param {Build} build */
  constructor(parent, build) {
    this.build = build;
    this.#stage = new Stage(parent, plotlyFrom(build.plotly), this.#queue);
    this.#connection = new Connection(this.#stage, this.#queue);
    const { root, drawer, chooser } = this.#stage;
    root.classList.add("fs-static", "fs-previewing");
    root.toggleAttribute("data-loading", true);
    root.append(this.#preview, this.#progress.element);
    floatAbove(this.#connection, this.#progress.element);
    // A gallery opens at once, whether or not Python has come.
    if (chooser)
      chooser.readyMade = (name) =>
        build.galleries[name] ? fetched(build.galleries[name]).then((reply) => reply.json()) : undefined;
    this.#queue.onSend = (gesture) => {
      if (this.#loading && gesture.type === "lesson") this.#standIn({ lesson: gesture.name });
      if (this.#loading && gesture.type === "drawer") this.#asIfIdle(() => drawer?.update(this.#stage.show));
      if (this.#loading && gesture.type === "address") this.#standIn(gesture.query);
    };
  }

  async open() {
    // The first picture should have the line and the processor to itself.
    if (await this.#standIn(this.#opened)) {
      await this.#stage.loaded;
      await new Promise((done) => setTimeout(done, 100));
    }
    if (window !== window.parent) await inSightOrTouched();
    this.#startPython("force-cache");
  }

  /** @param {Record<string, string>} query @returns {Promise<boolean>} Whether a show was made for it. */
  async #standIn(query) {
    const [turn, stage, file] = [
      ++this.#turn,
      this.#stage,
      this.build.shows[String(new URLSearchParams(query))],
    ];
    const current = () => turn === this.#turn && this.#loading;
    const bytes = file
      ? await fetched(file)
          .then((reply) => reply.arrayBuffer())
          .catch(() => null)
      : null;
    if (!current()) return false;
    stage.root.classList.toggle("fs-previewing", !bytes);
    this.#preview.replaceChildren();
    if (bytes) {
      const changes = { embedded: this.#embedded, take: stage.show.take + 1 };
      const show = /** @type {Show} */ ({ ...decode(new Uint8Array(bytes)), ...changes });
      this.#asIfIdle(() => stage.present(show));
      stage.root.toggleAttribute("data-waiting", !stage.idle);
    } else {
      const known = () => fetched(this.build.known).then((reply) => reply.json());
      preview(query, known).then((parts) => current() && this.#preview.replaceChildren(...parts));
    }
    return Boolean(bytes);
  }

  /** While a gesture is unanswered, controls would keep their old values. @param {() => void} draw */
  #asIfIdle(draw) {
    this.#stage.queue = null;
    draw();
    this.#stage.queue = this.#queue;
  }

  /** @param {RequestCache} cache Every file has its version in its path, so only a damaged copy is of no use. */
  async #startPython(cache) {
    const [progress, stage] = [this.#progress, this.#stage];
    const fail = (/** @type {string} */ cause) => {
      this.#worker?.terminate();
      if (this.#loading)
        progress.fail(`Python could not be loaded. ${cause}`, () => this.#startPython("reload"));
      // The tab has kept the work, but not the gesture that stopped it.
      else progress.fail(`Python has stopped. ${cause}`, () => location.reload());
    };
    if (!window.WebAssembly)
      return fail("This browser has WebAssembly turned off, as in Lockdown Mode. Allow it for this site.");
    progress.show("Loading Python…", 0);
    try {
      // A worker that is made from a blob keeps the page's rule to send no Referer.
      const script = new Blob([await download(this.build.worker, cache, () => {})], {
        type: "text/javascript",
      });
      this.#worker = new Worker(URL.createObjectURL(script), { type: "module" });
    } catch (error) {
      return fail(/** @type {Error} */ (error).message);
    }
    const worker = this.#worker;
    worker.onerror = ({ message }) => fail(message ?? "This browser would not start a worker.");
    worker.onmessage = ({ data: { bytes, work, share, failed } }) => {
      if (failed) return fail(failed);
      if (bytes && this.#loading) this.#connect(worker);
      if (bytes) this.#connection.receive(bytes);
      // The first reply is held back if gestures, or the work that the tab has kept, are still to be heard.
      if (bytes && "session" in stage.show) {
        stage.root.removeAttribute("data-loading");
        if (stage.root.classList.contains("fs-previewing")) this.#endPreview();
      }
      if (work || !stage.root.hasAttribute("data-loading")) progress.show(work ?? "", share);
    };
    const opening = { sender: "host", gestures: [{ type: "address", query: this.#opened, number: 1 }] };
    worker.postMessage({
      files: JSON.parse(JSON.stringify(this.build.python), (key, value) =>
        key === "url" ? new URL(value, location.href).href : value,
      ),
      cache,
      embedded: this.#embedded,
      site: baseAddress(),
      opening: JSON.stringify(opening),
    });
  }

  async #endPreview() {
    await this.#stage.loaded;
    this.#stage.root.classList.remove("fs-previewing");
    this.#preview.remove();
    this.#stage.layOut();
  }

  /** @param {Worker} worker */
  #connect(worker) {
    const queue = this.#queue;
    let wanted = URL.createObjectURL(new Blob());
    this.#loading = false;
    queue.interrupt = () => {
      URL.revokeObjectURL(wanted);
      wanted = URL.createObjectURL(new Blob());
      queue.flush();
    };
    queue.post = (message) => worker.postMessage({ message: JSON.stringify(message), wanted });
    // Only now, so that it finds the large files in the browser's cache.
    navigator.serviceWorker?.register("offline.js").catch(console.warn);
  }
}

/** Each Python takes some hundreds of megabytes, and a course page may hold many embeds. */
async function inSightOrTouched() {
  // The middle of the frame, whatever the height of what is in it.
  const middle = document.body.appendChild(h("div", { class: "fs-middle" }));
  await new Promise((resolve) => {
    let timer = 0;
    new IntersectionObserver((entries) => {
      clearTimeout(timer);
      if (entries.at(-1)?.isIntersecting) timer = setTimeout(resolve, IN_SIGHT_MS);
    }).observe(middle);
    for (const type of ["pointerdown", "focusin"])
      addEventListener(type, resolve, { capture: true, once: true });
  });
  middle.remove();
}

/** @param {HTMLElement} parent @param {Build} build */
export function start(parent, build) {
  keepAddressInFragment();
  parent.replaceChildren();
  warnIfTooOld(parent);
  new Site(parent, build).open();
}
