// The reader's state, and the loop that takes their actions to Python and paints its answers.
// The state is a link's fragment, which only Python reads. Any new Python can carry on from it.

import { runsCode } from "./code/actions.js";
import { root } from "./dom.js";
import { Messenger } from "./messenger.js";
import { isOnScreen, paintPage, paintRegion, regions } from "./paint.js";
import { READER } from "./places.js";
import { PythonError } from "./python/start.js";
import { UndoHistory } from "./undo.js";

/** @import { Reply } from "./messenger.js" */

/**
 * @typedef {object} Action
 * @property {string} do an action of actions.py, or "undo", "redo", "visit", "turn-to" or "refresh"
 * @property {string} [name]
 * @property {string} [value]
 * @property {number} [figures] how many a visit draws before it shows the page; all by default
 * @property {{for: string, value: string}} [query] what to answer about the state that results
 * @property {string} [gesture] actions of one gesture replace each other while they wait, and undo together
 */

const OWN_ACTIONS = ["undo", "redo", "visit", "turn-to", "refresh"];
const LULL_MS = 200; // during a gesture, regions off screen wait for a pause this long
const REGIONS_AT_ONCE = 2; // off screen, so that a new action never waits behind many
const PROGRESS_MS = 250; // a job's figures are redrawn no oftener, and take at most a fifth of its time

/** A supplier throws this to give up the request that it was asked for. */
export class Declined extends Error {
  /** @param {string} [link] the state to go on from, if not the one from before the request */
  constructor(link) {
    super();
    this.link = link;
  }
}

/**
 * More events: "acted" and "sending" (with the Action), "reply" (with the Reply), "painted", "settled", and
 * "fault" and "lost" (with the error).
 */
export class Lab extends Messenger {
  link = location.hash.slice(1);
  setAside = ""; // the teacher's own state, which leaving a lecture brings back
  page = root.dataset.page ?? "index";
  history = new UndoHistory();
  place = { name: READER, original: "" }; // where the reader acts: see places.js
  /** @type {{action: Action, done: (reply: Reply | null) => void}[]} */
  waiting = [];
  #isLarge = false;
  #progressDue = 0;
  /** @type {string[]} */
  #stale = [];
  #lastDrawn = ""; // the state to fall back to if Python fails to draw a later one
  #shown = { of: "", link: "" };
  #working = false;
  #wake = () => {};

  constructor() {
    super();
    this.on("next", (action) => runsCode(action) || action.do === "visit" || this.act(action));
  }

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
      if (root.dataset.state === "live") root.dataset.state = "busy";
      this.tell("acted", action);
      this.#wake();
      this.#work();
    });
  }

  /** The state that the bar shows: the current place's alone. */
  get shownLink() {
    return this.#shown.of === this.link ? this.#shown.link : this.link;
  }

  /** The place that the next action will be carried out in. */
  get nextPlace() {
    const turn = this.waiting.findLast(({ action }) => isTurn(action))?.action;
    return turn ? turn.name ?? READER : this.place.name;
  }

  /**
   * @param {string} place
   * @param {string} [original]
   */
  turnTo(place, original) {
    if (place !== this.nextPlace) this.act({ do: "turn-to", name: place, value: original });
  }

  /** @param {import("./python/start.js").Python} python */
  connect(python) {
    this.python = python;
    this.hasJobs = false;
    this.act({ do: "refresh" });
  }

  /** Give up an idle Python. The state stays, and later actions wait for the next `connect`. */
  stop() {
    this.python?.stop();
    this.python = null;
    root.dataset.state = "static";
  }

  async #work() {
    if (this.#working || !this.python) return;
    this.#working = true;
    let hasFallenBack = false;
    let isSettled = false;
    while (this.python && (this.waiting.length || this.#stale.length || this.hasJobs)) {
      const next = this.waiting.shift();
      if (next && isTurn(next.action)) this.#turn(next.action);
      const before = this.link;
      try {
        if (next) next.done(await this.#carryOut(next.action));
        else if (this.#stale.length) await this.#draw(this.#stale.slice(0, REGIONS_AT_ONCE));
        else await this.#advanceJobs();
        if (next?.action.gesture && !this.waiting.length) await this.#lull();
        else if (next?.action.figures) await framePainted();
      } catch (error) {
        this.link = before;
        if (error instanceof Declined) {
          this.link = error.link ?? before;
          next?.done(null);
          if (!next) this.#stale = []; // or they would be asked for again
        } else if (error instanceof PythonError && !hasFallenBack) {
          hasFallenBack = true;
          this.link = this.#lastDrawn;
          next?.done(null);
          this.tell("fault", error);
          this.act({ do: "refresh" });
        } else {
          if (next && !(error instanceof PythonError)) this.waiting.unshift(next);
          else next?.done(null);
          this.python?.stop();
          this.python = null;
          this.tell("lost", error);
        }
      }
      isSettled &&= !next;
      if (this.python && !isSettled && !this.waiting.length && !this.#stale.length) {
        isSettled = true;
        hasFallenBack = false;
        this.#lastDrawn = this.link;
        this.tell("settled");
        if (!this.waiting.length) root.dataset.state = "live";
      }
      root.toggleAttribute("data-working", this.hasJobs && this.python !== null);
    }
    this.#working = false;
  }

  /** @param {Action} action */
  #turn({ name = READER, value = "" }) {
    this.place = { name, original: name === READER ? "" : value };
  }

  async #advanceJobs() {
    await this.#ask({ page: this.page, work: true });
    if (!this.hasJobs) return void this.act({ do: "refresh" });
    const began = performance.now();
    if (began < this.#progressDue || this.waiting.length) return;
    await this.#draw(regions().filter(isOnScreen).map(nameOf));
    const now = performance.now();
    this.#progressDue = now + Math.max(PROGRESS_MS, 4 * (now - began));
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
    // A large model's figures take long enough for the prediction not to wait for them.
    const isHurried = this.#isLarge && Boolean(action.gesture);
    const now = visit || (action.do === "refresh" && !action.query)
      ? shown
      : shown.filter(isHurried ? isPrediction : isOnScreen);
    const before = this.link;
    this.tell("sending", { do: action.do, name, value });
    const reply = await this.#ask({
      page: visit ? value : this.page,
      whole: visit,
      figures: action.figures,
      query: action.query,
      action: OWN_ACTIONS.includes(action.do) ? null : { do: action.do, name, value },
      // With more actions waiting there is no need to draw, unless they might keep coming.
      regions: this.waiting.length && !action.gesture && !visit ? [] : now.map(nameOf),
    });
    this.link = reply.link;
    this.#shown = { of: reply.link, link: reply.shown };
    this.#isLarge = reply.large;
    if (reply.changed) this.history.remember(before, action.gesture);
    if (reply.whole) {
      this.page = value;
      paintPage(value, reply.whole);
    }
    this.#stale = [...shown.map(nameOf), ...reply.undrawn ?? []];
    this.#paint(reply);
    this.tell("reply", reply);
    if (isHurried) await framePainted();
    if (isHurried && !this.waiting.length) {
      await this.#draw(shown.filter((region) => !isPrediction(region) && isOnScreen(region)).map(nameOf));
    }
    return reply;
  }

  /** @param {string[]} names */
  async #draw(names) {
    this.#paint(await this.#ask({ page: this.page, regions: names }));
  }

  /** @param {object} request about the current state */
  #ask(request) {
    return this.send({ link: this.link, place: this.place.name, original: this.place.original, ...request });
  }

  /** @param {Reply} reply */
  #paint(reply) {
    for (const [name, html] of Object.entries(reply.regions)) {
      paintRegion(name, html, this.waiting.length > 0);
    }
    this.#stale = this.#stale.filter((name) => !(name in reply.regions));
    this.tell("painted");
  }
}

/** A hidden tab paints no frames, so this does not wait for long. */
function framePainted() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 50);
  });
}

/** @param {HTMLElement} region */
function isPrediction(region) {
  return nameOf(region) === "next";
}

/** @param {HTMLElement} region */
function nameOf(region) {
  return region.dataset.region ?? "";
}

/**
 * Going to another page turns to the reader's own state.
 * @param {Action} action
 */
function isTurn(action) {
  return action.do === "turn-to" || action.do === "visit";
}
