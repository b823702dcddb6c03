// Pyodide refuses a classic worker, which it knows by this function, because it could not import its own
// modules there. Here they are bundled. This must run before Pyodide's code does.
Object.defineProperty(globalThis, "importScripts", { value: undefined });
