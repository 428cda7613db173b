// Downloads and starts Python in a worker. The files are compressed and read as plain bytes, so neither their size
// nor their types depend on how the host is set up.

const scope = /** @type {Spec} */ (self);
const STALL_MS = 30_000;
const UNPACK = `
import io, lzma, site, zipfile
lambda packed: zipfile.ZipFile(io.BytesIO(lzma.decompress(packed.to_bytes()))).extractall(site.getsitepackages()[0])`;

/** @typedef {{url: string, bytes: number}} Download */
/**
 * What tools/site has made.
 * @typedef {object} PythonFiles
 * @property {Record<"loader" | "glue" | "wasm" | "stdlib", Download>} core Each is gzipped.
 * @property {Record<string, Download>} bundles "first" comes at the start, and the others on demand.
 * @property {Spec} lock
 */

/** Its message is for the visitor. */
export class LoadError extends Error {}

/** @param {Download} file @param {number} status 0 for no answer. @param {number} got Its bytes so far. */
function failureOf({ url, bytes }, status, got) {
  const name = url.split("/").at(-1);
  if (!status) return new LoadError(`The download of ${name} failed. Check the connection.`);
  if (status !== 200) return new LoadError(`The host refused ${name} (HTTP ${status}).`);
  return new LoadError(`The download of ${name} ${got < bytes ? "was cut short" : "is damaged"}.`);
}

/** @param {Download} file @param {RequestCache} cache @param {(bytes: number) => void} count */
export async function download(file, cache, count) {
  const stalled = new AbortController();
  /** @type {BlobPart[]} */
  const chunks = [];
  let [status, got, timer] = [0, 0, 0];
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(), STALL_MS);
  };
  try {
    wait();
    const reply = await fetch(file.url, { cache, referrerPolicy: "no-referrer", signal: stalled.signal });
    status = reply.status;
    const reader = reply.ok && reply.body?.getReader();
    for (; reader; wait()) {
      const { value: chunk } = await reader.read();
      if (!chunk) break;
      chunks.push(chunk);
      got += chunk.length;
      count(chunk.length);
    }
  } catch (error) {
    console.warn(error);
  }
  clearTimeout(timer);
  if (status !== 200 || got !== file.bytes) throw failureOf(file, status, got);
  return new Blob(chunks);
}

/** For an import in Python, which cannot await. @param {Download} file */
function downloadNow(file) {
  const request = new XMLHttpRequest();
  request.open("GET", file.url, false);
  [request.responseType, request.timeout] = ["arraybuffer", 10 * STALL_MS];
  try {
    request.send();
  } catch (error) {
    console.warn(error);
  }
  const got = request.response?.byteLength ?? 0;
  if (request.status !== 200 || got !== file.bytes) throw failureOf(file, request.status, got);
  return request.response;
}

/**
 * @param {PythonFiles} files
 * @param {RequestCache} cache
 * @param {(loaded: number, total: number) => void} progress In bytes.
 * @returns {Promise<{python: Spec, install: (bundle: string) => void}>}
 */
export async function loadPython({ core, bundles, lock }, cache, progress) {
  const total = [...Object.values(core), bundles.first].reduce((sum, { bytes }) => sum + bytes, 0);
  let loaded = 0;
  const get = (/** @type {Download} */ file) =>
    download(file, cache, (bytes) => {
      loaded += bytes;
      progress(loaded, total);
    });
  const fetched = [core.loader, core.glue, core.wasm, core.stdlib].map(async (file) => {
    const plain = (await get(file)).stream().pipeThrough(new DecompressionStream("gzip"));
    const type = file === core.wasm ? "application/wasm" : "text/javascript";
    return new Blob([await new Response(plain).arrayBuffer()], { type });
  });
  const parts = await Promise.all(fetched);
  // Only now, so that Python boots while this arrives.
  const first = get(bundles.first).then((blob) => blob.arrayBuffer());
  const [python, packed] = await Promise.all([boot(parts, lock, new URL(".", core.wasm.url).href), first]);
  const unpack = python.runPython(UNPACK);
  unpack(packed);
  return { python, install: (bundle) => unpack(downloadNow(bundles[bundle])) };
}

/** @param {Blob[]} parts @param {Spec} lockFileContents @param {string} indexURL */
async function boot([loader, glue, wasm, stdlib], lockFileContents, indexURL) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    [loader, glue].map((part) => import(URL.createObjectURL(part))),
  );
  // Pyodide has no option for its wasm's bytes, and if they do not compile it only warns, and waits for ever.
  const fetchPlainly = scope.fetch.bind(scope);
  scope.fetch = (/** @type {unknown} */ url, /** @type {unknown} */ options) =>
    String(url).endsWith(".asm.wasm") ? Promise.resolve(wasm) : fetchPlainly(url, options);
  return new Promise((resolve, reject) => {
    scope.WebAssembly.instantiateStreaming = async (/** @type {unknown} */ _, /** @type {Spec} */ imports) =>
      WebAssembly.instantiate(await wasm.arrayBuffer(), imports).catch((error) => {
        reject(new LoadError(`This browser could not run its WebAssembly (${error.message}).`));
        throw error;
      });
    const stdLibURL = URL.createObjectURL(stdlib);
    loadPyodide({ indexURL, stdLibURL, createPyodideModule, lockFileContents }).then(resolve, reject);
  });
}
