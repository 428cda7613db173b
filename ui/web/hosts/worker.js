// The static site's web worker: it starts Python, and hands it the page's latest message. A second one opens each
// workbook, as a second process does on a server. The Python at the other end is in ui/worker.

import { LoadError, loadPython } from "./python.js";

const scope = /** @type {Spec} */ (self);
/** Several times what the largest workbook within the limits needs. */
const WORKBOOK_MEMORY = 600 * 2 ** 20;
/** @type {Spec | undefined} */
let host;
/** Each message repeats what has not been heard, so only the latest counts. @type {Spec | null} */
let waiting = null;
/** The page revokes this address to say that the work has been overtaken. A busy worker can hear nothing else. */
let stillWanted = "";
/** The worker that has a workbook open. A browser may collect one that nothing refers to. @type {Worker | null} */
let workbookWorker = null;

/** @param {string} work @param {number} [share] @returns {boolean} Whether to drop the work. */
function reportProgress(work, share) {
  scope.postMessage({ work, share });
  if (!stillWanted) return false;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", stillWanted, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

/** @param {Spec} error */
function fail(error) {
  console.error(error);
  host = undefined;
  // The last line of a traceback is its cause.
  const cause = String(error?.message ?? error)
    .trim()
    .split("\n")
    .at(-1);
  scope.postMessage({ failed: error instanceof LoadError ? cause : `The cause: ${cause}` });
}

/** A copy of Python's bytes. @param {Spec} proxy @returns {Uint8Array} */
function taken(proxy) {
  const bytes = proxy.toJs();
  proxy.destroy();
  return bytes;
}

/** @param {Spec} start */
async function begin({ files, cache, embedded, site, opening }) {
  let told = "";
  const { python, install } = await loadPython(files, cache, (loaded, total) => {
    const words = `Loading Python… ${(loaded / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB`;
    if (loaded === total) reportProgress("Starting Python…");
    else if (words !== told) reportProgress(words, loaded / total);
    told = words;
  });
  const worker = {
    tell: reportProgress,
    install(/** @type {string} */ bundle) {
      reportProgress("Loading more of Fitscape…");
      install(bundle);
    },
    export: (/** @type {Spec} */ job) => openWorkbookApart(files, job.toJs()),
  };
  host = python.pyimport("ui.worker.host").Host(worker, embedded, site);
  waiting = { message: opening };
  answer();
}

function answer() {
  if (!host || !waiting || workbookWorker) return;
  const asked = waiting;
  [waiting, stillWanted] = [null, asked.wanted ?? ""];
  try {
    const made = host.answer(asked.message);
    if (workbookWorker) waiting = asked;
    if (!made) return;
    const bytes = taken(made);
    scope.postMessage({ bytes }, [bytes.buffer]);
  } catch (error) {
    fail(/** @type {Spec} */ (error));
  }
}

/** @param {import("./python.js").PythonFiles} files @param {Uint8Array} job */
function openWorkbookApart(files, job) {
  const other = new Worker(scope.location.href, { type: "module" });
  const done = (/** @type {Spec} */ { result = new Uint8Array(), failed = "" }) => {
    other.terminate();
    workbookWorker = null;
    host?.exported(result, failed);
    answer();
  };
  other.onmessage = ({ data }) => done(data);
  other.onerror = () => done({ failed: "This browser would not start a worker." });
  other.postMessage({ files, job }, [job.buffer]);
  workbookWorker = other;
  reportProgress("Opening the workbook…");
}

/** In the second worker. It posts no result if memory runs out. @param {Spec} task */
async function openWorkbookHere({ files, job }) {
  const { python, install } = await loadPython(files, "force-cache", () => {});
  // Left to grow, it would take the whole tab down on a phone.
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 2 ** 16 > WORKBOOK_MEMORY) throw new RangeError("Out of memory");
    return grow.call(this, pages);
  };
  let notLoaded;
  const installOrNote = (/** @type {string} */ bundle) => {
    try {
      install(bundle);
    } catch (error) {
      notLoaded = error;
      throw error;
    }
  };
  try {
    scope.postMessage({ result: taken(python.pyimport("ui.worker.workbook").export(job, installOrNote)) });
  } catch (error) {
    if (notLoaded) throw notLoaded;
    console.warn(error);
    scope.postMessage({});
  }
}

// A message to itself comes after all that the page has posted meanwhile, and sooner than a timer would.
const turn = new MessageChannel();
turn.port2.onmessage = answer;

scope.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (data.files) (data.job ? openWorkbookHere : begin)(data).catch(fail);
  else {
    waiting = data;
    turn.port1.postMessage(null);
  }
};
