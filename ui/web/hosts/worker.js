// The static site's web worker: it starts Python, and hands it the page's latest message.

const scope = /** @type {Spec} */ (self);
/** @type {{answer(message: string): Spec | undefined} | undefined} */
let host;
/** Each message repeats what has not been heard, so only the latest counts. @type {Spec | null} */
let waiting = null;
/** The page revokes this address to say that the work has been overtaken. A busy worker can hear nothing else. */
let stillWanted = "";

/** @param {string} work @param {number} share @returns {boolean} Whether to drop the work. */
function tell(work, share) {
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

/** Makes every fetch here, Pyodide's too, count toward the progress on show. @param {number} total */
function countBytes(total) {
  const fetchPlainly = scope.fetch.bind(scope);
  let loaded = 0;
  const count = () =>
    new WritableStream({
      write(chunk) {
        const before = Math.floor((100 * loaded) / total);
        loaded += chunk.length;
        if (Math.floor((100 * loaded) / total) > before) tell("Loading Python…", (0.9 * loaded) / total);
      },
    });
  scope.fetch = async (/** @type {unknown[]} */ ...request) => {
    const reply = await fetchPlainly(...request);
    if (!reply.ok) throw new Error(`${reply.url}: ${reply.status}`);
    reply.clone().body.pipeTo(count()).catch(console.warn);
    return reply;
  };
}

/** @param {Spec} start */
async function begin({ runtime, archives, bytes, embedded, opening }) {
  countBytes(bytes);
  const fetched = Promise.all(
    archives.map(async (/** @type {string} */ at) => (await fetch(at)).arrayBuffer()),
  );
  const started = import(`${runtime}pyodide.mjs`).then(({ loadPyodide }) =>
    loadPyodide({ indexURL: runtime }),
  );
  const [python, files] = await Promise.all([started, fetched]);
  tell("Starting Python…", 0.92);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const file of files) python.unpackArchive(file, "zip", { extractDir });
  const module = python.pyimport("ui.worker.host");
  module.add_to_gallery(python.pyimport("pathlib").Path(extractDir, "gallery"));
  host = module.Host(embedded, tell);
  waiting = { message: opening };
  answer();
}

function answer() {
  if (!host || !waiting) return;
  const { message, wanted = "" } = waiting;
  [waiting, stillWanted] = [null, wanted];
  const made = host.answer(message);
  if (!made) return;
  const bytes = made.toJs();
  made.destroy();
  scope.postMessage({ bytes }, [bytes.buffer]);
}

// A message to itself comes after all that the page has posted meanwhile, and sooner than a timer would.
const turn = new MessageChannel();
turn.port2.onmessage = answer;

scope.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (data.runtime) begin(data).catch((error) => scope.postMessage({ failed: String(error) }));
  else {
    waiting = data;
    turn.port1.postMessage(null);
  }
};
