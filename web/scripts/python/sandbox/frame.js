// The sandboxed frame's whole job: start the worker, give it the page's port, and report if it dies.

/**
 * Resolves once the worker's script has run.
 * @param {string} url
 * @returns {Promise<Worker>}
 */
function spawn(url) {
  return new Promise((resolve, reject) => {
    const worker = new Worker(url, { type: "module" });
    worker.onmessage = () => resolve(worker);
    worker.onerror = reject;
  });
}

globalThis.onmessage = ({ source, ports: [control, port] }) => {
  if (source !== parent) return;
  control.onmessage = async ({ data }) => {
    const script = new TextDecoder().decode(data);
    try {
      // In a frame with no origin, Chromium refuses a blob: worker, and WebKit never starts a data: one.
      const worker = await spawn(URL.createObjectURL(new Blob([data], { type: "text/javascript" })))
        .catch(() => spawn(`data:text/javascript;base64,${btoa(script)}`));
      worker.onerror = ({ message }) => control.postMessage({ code: "crashed", detail: message });
      worker.postMessage(null, [port]);
    } catch {
      control.postMessage({ code: "unsupported", detail: "Worker" });
    }
  };
};
