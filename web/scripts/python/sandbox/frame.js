// The sandboxed frame: it checks and unpacks each file, starts the worker from one and passes it the rest.
// Unpacking here spares the page's thread, and a third as many bytes cross between processes.

/**
 * @typedef {object} Delivery
 * @property {string} name
 * @property {Uint8Array<ArrayBuffer>} bytes as they came from the site
 * @property {number} size how many there should be
 * @property {number} unpacked and how many they should unpack to
 */

/**
 * Undefined if the bytes are damaged, which gzip's own checksum tells: plain HTTP has no crypto.subtle.
 * @param {Delivery} delivery
 */
async function unpack({ bytes, size, unpacked }) {
  // A server that calls the gzip a Content-Encoding has had the browser unpack it already.
  if (bytes.length === unpacked) return bytes.buffer;
  if (bytes.length !== size) return undefined;
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return await new Response(stream).arrayBuffer().catch(() => undefined);
}

/**
 * @param {MessagePort} page
 * @param {MessagePort} workersPort the worker's own line to the page
 */
function serve(page, workersPort) {
  /** @type {(worker: Worker) => void} */
  let onSpawned;
  /** @type {Promise<Worker>} */
  const spawned = new Promise((resolve) => onSpawned = resolve);

  /** @param {string} [crash] absent if the script never ran */
  function fail(crash) {
    page.postMessage(
      crash ? { outcome: "crashed", text: crash } : { outcome: "unsupported", text: "Worker" },
    );
  }

  /** @param {ArrayBuffer} script */
  function spawn(script) {
    try {
      // A classic worker: in a frame with no origin, Chromium refuses a module from a blob.
      const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
      worker.onerror = ({ message }) => fail(message);
      worker.postMessage(null, [workersPort]);
      worker.onmessage = () => onSpawned(worker);
    } catch {
      fail();
    }
  }

  page.onmessage = async ({ data: { id, request } }) => {
    if (!request) return page.postMessage({ id, outcome: "done" });
    const { name } = request;
    // Starting a worker takes several turns of this thread, so the large files wait until it runs.
    const worker = name === "worker" ? undefined : await spawned;
    const bytes = await unpack(request);
    if (bytes && worker) worker.postMessage({ name, bytes }, [bytes]);
    else if (bytes) spawn(bytes);
    page.postMessage({ id, outcome: "done", text: bytes ? "whole" : "damaged" });
  };
}

addEventListener("message", ({ source, ports: [page, workersPort] }) => {
  if (source === parent) serve(page, workersPort);
});
