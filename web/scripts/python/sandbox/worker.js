// The worker: it gets every file as bytes, starts Python, and passes calls to the lab.

import { bootPyodide, UnsupportedError } from "./pyodide.js";

/**
 * @typedef {{kind: "start", platform: object}
 *   | {kind: "file", name: string, bytes: ArrayBuffer}
 *   | {kind: "call", text: string}} Request
 * @typedef {{id: number, outcome: "done" | "raised" | "crashed" | "unsupported", text: string}} Reply
 */

/** @type {Record<string, PromiseWithResolvers<ArrayBuffer>>} */
const arrivals = {};
/** @param {string} name */
const arrival = (name) => arrivals[name] ??= Promise.withResolvers();

/** @type {(request: string) => string} */
let answer;

/**
 * Each file is taken once, so that its memory is freed.
 * @param {string} name
 */
function take(name) {
  return arrival(name).promise.finally(() => delete arrivals[name]);
}

/** @param {object} platform */
async function start(platform) {
  const archives = { libraries: take("libraries"), lab: take("lab") };
  const pyodide = await bootPyodide(take("interpreter"), take("boot"), platform, async (FS) => {
    FS.mkdir("/archives");
    for (const [name, bytes] of Object.entries(archives)) {
      FS.writeFile(`/archives/${name}`, new Uint8Array(await bytes), { canOwn: true });
    }
  });
  answer = pyodide.pyimport("sitecustomize").launch();
}

/** @param {Request} request */
async function handle(request) {
  if (request.kind === "call") return answer(request.text);
  if (request.kind === "file") arrival(request.name).resolve(request.bytes);
  else await start(request.platform);
  return "";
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

addEventListener("message", ({ ports: [port] }) => {
  port.onmessage = ({ data: { id, request } }) =>
    handle(request).then(
      (text) => port.postMessage({ id, outcome: "done", text }),
      (error) => port.postMessage({ id, ...failure(error) }),
    );
});
