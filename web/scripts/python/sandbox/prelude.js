// What the worker does before Pyodide's own code runs.

postMessage("running"); // the frame waits for this to unpack the files

// Pyodide refuses a classic worker, which it knows by this function, because it could not import its own
// modules there. Here they are bundled.
Object.defineProperty(globalThis, "importScripts", { value: undefined });

// A worker that closed itself would tell nobody. As an error, it reaches the page, which then ends it.
globalThis.close = () => reportError(new Error("close"));
