// Taking one request to Python, and whatever Python wants before it can answer.

import { keepForPython, kept } from "./keeping.js";
import { PythonError } from "./python/start.js";

/** @import { Action } from "./lab.js" */

/**
 * @typedef {{link?: string, action?: Action | null, [more: string]: unknown}} Request
 *
 * @typedef {object} Reply
 * @property {string} link
 * @property {string} shown the part of it that belongs to the current place
 * @property {string} text
 * @property {boolean} large whether the model is
 * @property {boolean} changed whether there is something to undo
 * @property {Record<string, string>} regions
 * @property {import("./paint.js").WholePage} [whole]
 * @property {string[]} [undrawn] the regions that `whole` leaves empty
 * @property {string} [refusal] why the action was not carried out
 * @property {string} [notice]
 * @property {string} [needs] the name of a file that the link is waiting for
 * @property {any} [answer] to a query or a service
 * @property {{agreed: string[][], isAwaiting: boolean}} code what the state holds of the reader's code
 * @property {boolean} working whether a job would like another turn
 * @property {{kind: string, name: string}} [wants] what must be supplied before the request is sent again
 * @property {Record<string, string>} [keep] base64 to store, by name
 * @property {Action[]} [next] what to do next
 */

/** Events: "waiting" (whether Python owes an answer) and "next" (with an Action that Python asks for). */
export class Messenger extends EventTarget {
  /** @type {import("./python/start.js").Python | null} */
  python = null;
  /** @type {Record<string, (name: string, request: Request) => Promise<unknown>>} what Python may want */
  suppliers = {
    part: async (name) => await this.python?.install(name),
    kept: async (name) => await this.call("was-kept", name, await kept(name, this.mayStore)),
  };
  mayStore = true; // until code that came from someone else has run
  hasJobs = false;
  #unanswered = 0;

  /**
   * @param {string} event
   * @param {(detail: any) => void} listener
   */
  on(event, listener) {
    this.addEventListener(event, (sent) => listener(/** @type {CustomEvent} */ (sent).detail));
  }

  /**
   * @param {string} event
   * @param {unknown} [detail]
   */
  tell(event, detail) {
    this.dispatchEvent(new CustomEvent(event, { detail }));
  }

  /**
   * Call one of Python's services, which need no state. The reply has an `answer` or a `refusal`.
   * @param {string} service
   * @param {string} [value]
   * @param {Uint8Array} [bytes]
   */
  call(service, value = "", bytes) {
    return this.send({ service, value }, bytes);
  }

  /**
   * @param {Request} request
   * @param {Uint8Array} [bytes]
   * @returns {Promise<Reply>}
   */
  async send(request, bytes) {
    const supplied = new Set();
    while (true) {
      const answer = await this.#exchange(JSON.stringify(request), bytes);
      if (typeof answer !== "string") return /** @type {any} */ ({ answer });
      /** @type {Reply} */
      const reply = JSON.parse(answer);
      this.hasJobs = reply.working;
      for (const [name, base64] of Object.entries(reply.keep ?? {})) this.#keep(name, base64);
      for (const action of reply.next ?? []) this.tell("next", action);
      if (!reply.wants) return reply;
      const { kind, name } = reply.wants;
      const wanted = `${kind}:${name}`;
      if (supplied.has(wanted) || !Object.hasOwn(this.suppliers, kind)) throw new PythonError(wanted);
      supplied.add(wanted);
      await this.suppliers[kind](name, request);
    }
  }

  /**
   * @param {string} request
   * @param {Uint8Array} [bytes]
   */
  async #exchange(request, bytes) {
    if (!this.#unanswered++) this.tell("waiting", true);
    try {
      if (!this.python) throw new DOMException("stop", "AbortError");
      return await this.python.call(request, bytes);
    } finally {
      if (!--this.#unanswered) this.tell("waiting", false);
    }
  }

  /**
   * @param {string} name
   * @param {string} base64
   */
  async #keep(name, base64) {
    if (await keepForPython(name, base64, this.mayStore)) return;
    await this.call("not-stored", name).catch(() => {}); // a worker that has gone need not be told
  }
}
