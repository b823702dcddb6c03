import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

// All that Pyodide reads from a lock file with no packages. It refuses to start if this is not its own.
const ABI_VERSION = "2026_0";

/** The browser cannot run Pyodide's WebAssembly. */
export class UnsupportedError extends Error {}

/**
 * Start Pyodide from bytes. Its loader takes only URLs, and never settles if the WebAssembly fails,
 * so the two functions that it calls for them are replaced while it runs.
 * @param {Promise<ArrayBuffer>} interpreter
 * @param {Promise<ArrayBuffer>} stdlib
 * @param {import("pyodide").PyodideConfig["fsInit"]} fsInit fills the file system before Python runs
 * @returns {ReturnType<typeof loadPyodide>}
 */
export function bootPyodide(interpreter, stdlib, fsInit) {
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  const compiled = interpreter.then((bytes) => WebAssembly.compile(bytes));

  return new Promise((resolve, reject) => {
    /** @param {unknown} error */
    const refuse = (error) => new Promise(() => reject(new UnsupportedError(String(error))));
    compiled.catch(refuse);
    Object.assign(globalThis, { fetch: () => ({ ok: true, arrayBuffer: () => stdlib }) });
    WebAssembly.instantiateStreaming = (_, imports) =>
      compiled.then(async (module) => ({ module, instance: await WebAssembly.instantiate(module, imports) }))
        .catch(refuse);
    loadPyodide({
      indexURL: "file:///", // never read, but a blob: URL cannot serve as a base
      createPyodideModule,
      fsInit,
      lockFileContents: JSON.stringify({ info: { abi_version: ABI_VERSION }, packages: {} }),
    }).then(resolve, reject);
  }).finally(() => {
    Object.assign(globalThis, { fetch });
    Object.assign(WebAssembly, { instantiateStreaming });
  });
}
