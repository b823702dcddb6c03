// The sandboxed frame's whole job: start the worker, give it the page's port, and report if it dies.

addEventListener("message", ({ source, ports: [control, port] }) => {
  if (source !== parent) return;
  control.onmessage = ({ data: script }) => {
    /** @param {string} [detail] absent if the script never ran */
    const fail = (detail) =>
      control.postMessage(detail ? { code: "crashed", detail } : { code: "unsupported", detail: "Worker" });
    try {
      // A classic worker: in a frame with no origin, Chromium refuses a module from a blob.
      const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
      worker.onerror = ({ message }) => fail(message);
      worker.postMessage(null, [port]);
    } catch {
      fail();
    }
  };
});
