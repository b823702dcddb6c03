/**
 * @typedef {"missing" | "damaged" | "network" | "unsupported" | "crashed" | "timeout"} FailureCode
 * - missing: the server does not have a file. `detail` is its name, as for the next two.
 * - damaged: a file arrived cut short or altered.
 * - network: a download failed or stalled, or the server reported trouble of its own.
 * - unsupported: the browser lacks or forbids something. `detail` names it.
 * - crashed: Python failed while starting, or died later. `detail` is its own report.
 * - timeout: every file arrived, but Python never answered.
 */

/** Python did not start, or is gone. Only a new start can help. */
export class StartError extends Error {
  /**
   * @param {FailureCode} code
   * @param {string} detail
   */
  constructor(code, detail = "") {
    super(`${code}: ${detail}`);
    this.name = "StartError";
    this.code = code;
    this.detail = detail;
  }
}

/** One call raised an exception, whose traceback is the message. Python is still running. */
export class PythonError extends Error {
  /** @override */
  name = "PythonError";
}
