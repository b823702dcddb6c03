// The worker: it gets every file as bytes, starts Python, and passes calls to the lab.

import "./prelude.js";
import { bootPyodide, UnsupportedError } from "./pyodide.js";

/**
 * @typedef {{kind: "start"} | {kind: "call", text: string}} Request
 * @typedef {{id: number, outcome: "done" | "raised" | "crashed" | "unsupported", text: string}} Reply
 */

/** @type {Record<string, {promise: Promise<ArrayBuffer>, resolve?: (bytes: ArrayBuffer) => void}>} */
const arrivals = {};

/**
 * A file may be asked for before it arrives, or after.
 * @param {string} name
 */
function arrival(name) {
  let resolve;
  return arrivals[name] ??= { promise: new Promise((settle) => resolve = settle), resolve };
}

/**
 * Each file is taken once, so that its memory can be freed.
 * @param {string} name
 */
function take(name) {
  return arrival(name).promise.finally(() => delete arrivals[name]);
}

/** @returns {Promise<(request: string) => string>} */
async function start() {
  const archives = { libraries: take("libraries"), lab: take("lab") };
  const pyodide = await bootPyodide(take("interpreter"), take("boot"), async (FS) => {
    FS.mkdir("/archives");
    for (const [name, bytes] of Object.entries(archives)) {
      FS.writeFile(`/archives/${name}`, new Uint8Array(await bytes), { canOwn: true });
    }
  });
  return pyodide.pyimport("sitecustomize").launch();
}

// Not on the first message: that comes by way of the frame's thread, which is busy unpacking.
const started = start();
started.catch(() => {}); // the page learns of a failure when it asks

/** @param {Request} request */
async function handle(request) {
  const answer = await started;
  return request.kind === "call" ? answer(request.text) : "";
}

/**
 * @param {unknown} error
 * @returns {Omit<Reply, "id">}
 */
function failure(error) {
  const text = error instanceof Error ? error.message : String(error);
  if (error instanceof UnsupportedError) return { outcome: "unsupported", text };
  return { outcome: error instanceof Error && error.name === "PythonError" ? "raised" : "crashed", text };
}

// From the frame: first the port to the page, then the files.
addEventListener("message", ({ data: file, ports: [port] }) => {
  if (file) return arrival(file.name).resolve?.(file.bytes);
  port.onmessage = ({ data: { id, request } }) =>
    handle(request).then(
      (text) => port.postMessage({ id, outcome: "done", text }),
      (error) => port.postMessage({ id, ...failure(error) }),
    );
});
