import { Connection } from "./connection.js";
import { StartError } from "./errors.js";
import { loadFile } from "./files.js";
import { dropAllBut, keep } from "./store.js";

export { PythonError, StartError } from "./errors.js";

/**
 * @typedef {object} Manifest
 * @property {Record<string, import("./files.js").FileEntry>} files
 * @property {string} frame the sandboxed frame's document
 * @property {object} platform what Pyodide wants from its lock file
 * @property {string} [root] the site's root, from this page; "./" by default
 *
 * @typedef {{phase: "download" | "start", loaded: number, total: number}} Progress
 *
 * @typedef {object} Python
 * @property {(request: string) => Promise<string>} call rejects with a PythonError if Python raises, with
 *   a StartError if the worker has died, and with an AbortError after `stop`
 * @property {() => void} stop
 */

const START_MS = 90_000; // from the last byte to a running Python, with room for a slow phone

/**
 * Start a new Python in a sandboxed worker. Rejects with a StartError, and may then be called again.
 * @param {Manifest} manifest
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Python>}
 */
export async function startPython(manifest, onProgress) {
  const lacking = ["WebAssembly", "Worker", "DecompressionStream"].find((feature) =>
    !(feature in globalThis)
  );
  if (lacking) throw new StartError("unsupported", lacking);

  const worker = new Connection(manifest.frame);
  let timer;
  try {
    await Promise.all([
      worker.ask({ kind: "start", platform: manifest.platform }),
      sendFiles(manifest, worker, onProgress).then(() => {
        timer = setTimeout(() => worker.end(new StartError("timeout")), START_MS);
      }),
    ]);
  } catch (error) {
    worker.end(error instanceof StartError ? error : new StartError("crashed", String(error)));
    throw worker.ended.reason;
  } finally {
    clearTimeout(timer);
  }
  return {
    call: (text) => worker.ask({ kind: "call", text }),
    stop: () => worker.end(new DOMException("stop", "AbortError")),
  };
}

/**
 * Load every file at once, and hand each over as it arrives, so that the worker starts on the first.
 * @param {Manifest} manifest
 * @param {Connection} worker
 * @param {(progress: Progress) => void} onProgress
 */
async function sendFiles(manifest, worker, onProgress) {
  const root = new URL(manifest.root ?? "./", document.baseURI);
  const files = Object.entries(manifest.files).map(([name, entry]) => (
    { name, entry, url: new URL(entry.url, root), loaded: 0 }
  ));
  const total = files.reduce((sum, file) => sum + file.entry.size, 0);
  /** @param {Progress["phase"]} phase */
  const report = (phase) => {
    const loaded = files.reduce((sum, file) => sum + file.loaded, 0);
    if (!worker.ended.aborted) onProgress({ phase, loaded, total });
  };

  /** @type {Parameters<typeof keep>[]} */
  const fresh = [];
  report("download");
  const sending = files.map(async (file) => {
    /** @param {number} received */
    const onBytes = (received) => {
      file.loaded = Math.min(Math.max(file.loaded, received), file.entry.size);
      report("download");
    };
    const { bytes, downloaded } = await loadFile(file.url, file.entry, worker.ended, onBytes);
    if (downloaded) fresh.push([file.url, downloaded]);
    onBytes(file.entry.size);
    if (file.name === "worker") worker.spawn(bytes);
    else worker.ask({ kind: "file", name: file.name, bytes }).catch(() => {}); // "start" fails with it
  });
  // Storing comes last, when it no longer holds the worker up. After a failure it shortens the next try.
  await Promise.all(sending).finally(() => fresh.forEach((file) => keep(...file)));
  report("start");
  dropAllBut(files.map((file) => file.url));
}
