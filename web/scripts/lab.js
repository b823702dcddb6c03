// The reader's state, and the loop that takes their actions to Python and paints its answers.
// The state is a link's fragment, which only Python reads. Any new Python can carry on from it.

import { root } from "./dom.js";
import { isOnScreen, paintPage, paintRegion, regions } from "./paint.js";
import { PythonError } from "./python/start.js";
import { UndoHistory } from "./undo.js";

/**
 * @typedef {object} Action
 * @property {string} do an action of actions.py, or "undo", "redo", "visit" or "refresh"
 * @property {string} [name]
 * @property {string} [value]
 * @property {string} [gesture] actions of one gesture replace each other while they wait, and undo together
 *
 * @typedef {object} Reply
 * @property {string} link
 * @property {string} text
 * @property {boolean} changed whether there is something to undo
 * @property {Record<string, string>} regions
 * @property {import("./paint.js").WholePage} [whole]
 * @property {string} [refusal] why the action was not carried out
 * @property {string} [notice]
 * @property {string} [needs] the name of a file that the link is waiting for
 * @property {any} [answer] to a query
 */

const OWN_ACTIONS = ["undo", "redo", "visit", "refresh"];
const LULL_MS = 200; // during a gesture, regions off screen wait for a pause this long
const REGIONS_AT_ONCE = 2; // off screen, so that a new action never waits behind many

/** Events: "acted", "reply" (with the Reply), "painted", "settled", "fault" and "lost" (with the error). */
export class Lab extends EventTarget {
  link = location.hash.slice(1);
  setAside = ""; // the teacher's own state, which leaving a lecture brings back
  page = root.dataset.page ?? "index";
  history = new UndoHistory();
  /** @type {import("./python/start.js").Python | null} */
  python = null;
  /** @type {{action: Action, done: (reply: Reply | null) => void}[]} */
  waiting = [];
  /** @type {string[]} */
  #stale = [];
  #lastDrawn = ""; // the state to fall back to if Python fails to draw a later one
  #working = false;
  #wake = () => {};

  /**
   * @param {Action} action
   * @returns {Promise<Reply | null>} null if a newer action replaced it, or if it failed
   */
  act(action) {
    return new Promise((done) => {
      const last = this.waiting.at(-1)?.action;
      if (action.gesture && last?.gesture === action.gesture && action.do !== "nudge-weight") {
        this.waiting.pop()?.done(null);
      }
      this.waiting.push({ action, done });
      this.#tell("acted", action);
      this.#wake();
      this.#work();
    });
  }

  /** @param {import("./python/start.js").Python} python */
  connect(python) {
    this.python = python;
    this.act({ do: "refresh" });
  }

  /** Give up an idle Python. The state stays, and later actions wait for the next `connect`. */
  stop() {
    this.python?.stop();
    this.python = null;
    root.dataset.state = "static";
  }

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
  #tell(event, detail) {
    this.dispatchEvent(new CustomEvent(event, { detail }));
  }

  async #work() {
    if (this.#working || !this.python) return;
    this.#working = true;
    if (root.dataset.state === "live") root.dataset.state = "busy";
    let hasFallenBack = false;
    while (this.python && (this.waiting.length || this.#stale.length)) {
      const next = this.waiting.shift();
      const before = this.link;
      try {
        if (next) next.done(await this.#carryOut(next.action));
        else await this.#draw(this.#stale.slice(0, REGIONS_AT_ONCE));
        if (next?.action.gesture && !this.waiting.length) await this.#lull();
      } catch (error) {
        this.link = before;
        if (error instanceof PythonError && !hasFallenBack) {
          hasFallenBack = true;
          this.link = this.#lastDrawn;
          next?.done(null);
          this.#tell("fault", error);
          this.act({ do: "refresh" });
        } else {
          if (next && !(error instanceof PythonError)) this.waiting.unshift(next);
          else next?.done(null);
          this.python?.stop();
          this.python = null;
          this.#tell("lost", error);
        }
      }
    }
    this.#working = false;
    if (!this.python) return;
    this.#lastDrawn = this.link;
    this.#tell("settled");
    root.dataset.state = "live";
  }

  #lull() {
    return new Promise((resolve) => {
      this.#wake = () => resolve(null);
      setTimeout(resolve, LULL_MS);
    });
  }

  /** @param {Action} action */
  async #carryOut({ name = "", value = "", ...action }) {
    if (action.do === "undo" || action.do === "redo") this.link = this.history[action.do](this.link);
    const visit = action.do === "visit";
    const shown = regions().filter((region) => !visit || !region.closest("#opening, #main"));
    const now = visit || action.do === "refresh" ? shown : shown.filter(isOnScreen);
    const before = this.link;
    const reply = await this.ask({
      page: visit ? value : this.page,
      whole: visit,
      action: OWN_ACTIONS.includes(action.do) ? null : { do: action.do, name, value },
      // With more actions waiting there is no need to draw, unless they might keep coming.
      regions: this.waiting.length && !action.gesture && !visit ? [] : now.map(nameOf),
    });
    this.link = reply.link;
    if (reply.changed) this.history.remember(before, action.gesture);
    if (reply.whole) {
      this.page = value;
      paintPage(value, reply.whole);
    }
    this.#stale = shown.map(nameOf);
    this.#paint(reply);
    this.#tell("reply", reply);
    return reply;
  }

  /** @param {string[]} names */
  async #draw(names) {
    this.#paint(await this.ask({ page: this.page, regions: names }));
  }

  /**
   * Send Python a request about the current state, outside the queue of actions.
   * @param {object} request
   * @returns {Promise<Reply>}
   */
  async ask(request) {
    return JSON.parse(await this.python?.call(JSON.stringify({ link: this.link, ...request })) ?? "");
  }

  /** @param {Reply} reply */
  #paint(reply) {
    for (const [name, html] of Object.entries(reply.regions)) {
      paintRegion(name, html, this.waiting.length > 0);
    }
    this.#stale = this.#stale.filter((name) => !(name in reply.regions));
    this.#tell("painted");
  }
}

/** @param {HTMLElement} region */
function nameOf(region) {
  return region.dataset.region ?? "";
}
