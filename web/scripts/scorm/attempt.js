// A student's attempt. It lives in the launch page, so it outlasts every move between the site's pages.

import { suspend } from "./suspended.js";

const PAUSE = 3000; // after typing, before a commit, which many an LMS makes the page wait for
const ANSWERED = ["right", "wrong", "written"];

/**
 * @typedef {import("../exercises/progress.js").Entries} Entries
 * @typedef {{pages: string[], exercises: Record<string, {stamp: string, points: number}>}} Course
 * @typedef {(notice: "unsaved" | "crowded", isShown: boolean) => void} Notify
 */

export class Attempt {
  #lms;
  #course;
  #notify;
  /** @type {Entries} */
  #entries = {};
  /** @type {Map<string, string>} the status of each answer that the LMS had no room for, until it is here */
  #missing = new Map();
  #seen;
  #changed;
  #isResumed = false;
  #isForCredit;
  #best;
  #wasComplete;
  #last = { marks: "", all: "" };
  #saving = Promise.resolve();
  #isTaken = true;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {import("./lms.js").Lms} lms
   * @param {import("./suspended.js").Suspended} suspended
   * @param {Course} course
   * @param {Notify} notify
   */
  constructor(lms, { changed, seen, kept }, course, notify) {
    this.#lms = lms;
    this.#course = course;
    this.#notify = notify;
    this.#changed = changed;
    this.#seen = new Set(seen);
    this.student = lms.get("core.student_id");
    this.#isForCredit = !["review", "browse"].includes(lms.get("core.lesson_mode"));
    this.#best = Number(lms.get("core.score.raw")) || 0;
    this.#wasComplete = ["completed", "passed"].includes(lms.get("core.lesson_status"));
    const ids = new Map(Object.entries(course.exercises).map(([id, { stamp }]) => [stamp, id]));
    for (const [stamp, status, tries, hints, answer, early] of kept) {
      const id = ids.get(stamp);
      if (id) {
        this.#entries[id] = { answer: answer ?? "", status, tries, hints, beforeId: early === 1, stamp };
      }
      if (id && answer === null) this.#missing.set(id, status);
    }
    // At once: an LMS takes a session that ends with neither as a finished attempt.
    this.#set({
      "core.exit": "suspend",
      ...(this.#wasComplete ? {} : { "core.lesson_status": "incomplete" }),
    });
  }

  /**
   * @param {Entries} local what this browser holds
   * @returns {Entries} those that should replace them
   */
  resume(local) {
    if (this.#isResumed) return this.#entries;
    this.#isResumed = true;
    const isLocalNewer = this.#changedHere() >= this.#changed;
    const taken = Object.entries(this.#entries).filter(([id, kept]) => {
      const isAhead = local[id]?.stamp === kept.stamp && (isLocalNewer || local[id].tries > kept.tries);
      if (this.#missing.has(id)) kept.answer = local[id]?.answer ?? "";
      return !isAhead;
    });
    return Object.fromEntries(taken);
  }

  /**
   * @param {string} page
   * @param {Entries} entries
   * @param {{points: number, outOf: number}} score
   */
  report(page, entries, score) {
    if (JSON.stringify([page, entries]) === this.#last.all) return;
    this.#entries = JSON.parse(JSON.stringify(entries)); // its own copy, since the page will go
    if (!Object.keys(this.#course.exercises).length) this.#seen.add(page);
    this.#changedHere(this.#changed = Math.max(Date.now(), this.#changed + 1));
    const kept = this.#kept();
    const marks = JSON.stringify([page, kept.map((each) => each.slice(0, 3))]);
    const isUrgent = marks !== this.#last.marks;
    this.#last = { marks, all: JSON.stringify([page, entries]) };
    const outcome = { ...this.#score(score), ...this.#status(kept), "core.lesson_location": page };
    this.#save({ changed: this.#changed, seen: [...this.#seen], kept }, this.#set(outcome), isUrgent);
  }

  commit() {
    clearTimeout(this.#timer);
    if (this.#isForCredit) this.#notify("unsaved", !(this.#lms.commit() && this.#isTaken));
  }

  /** @param {Record<string, string>} values */
  #set(values) {
    return !this.#isForCredit || this.#lms.set(values);
  }

  /** @returns {import("./suspended.js").Kept[]} */
  #kept() {
    return Object.entries(this.#course.exercises).flatMap(([id, { stamp }]) => {
      if (this.#entries[id]?.stamp !== stamp) return [];
      const { answer, status, tries, hints, beforeId } = this.#entries[id];
      if (answer) this.#missing.delete(id);
      const [mark, text] = [this.#missing.get(id) ?? status, this.#missing.has(id) ? null : answer];
      return [beforeId ? [stamp, mark, tries, hints, text, 1] : [stamp, mark, tries, hints, text]];
    });
  }

  /**
   * It never falls, so that a student may reset an exercise and play with it.
   * @param {{points: number, outOf: number}} score
   * @returns {Record<string, string>}
   */
  #score({ points, outOf }) {
    if (!outOf) return {};
    for (const [id, status] of this.#missing) {
      const isUncounted = status === "right" && this.#entries[id]?.status !== "right";
      if (isUncounted) points += this.#course.exercises[id].points;
    }
    this.#best = Math.max(this.#best, Math.round(10_000 * points / outOf) / 100);
    return { "core.score.min": "0", "core.score.max": "100", "core.score.raw": String(this.#best) };
  }

  /**
   * @param {import("./suspended.js").Kept[]} kept
   * @returns {Record<string, string>}
   */
  #status(kept) {
    const count = Object.keys(this.#course.exercises).length;
    const answered = kept.filter(([, status]) => ANSWERED.includes(status)).length;
    const isComplete = count ? answered === count : this.#course.pages.every((page) => this.#seen.has(page));
    return isComplete && !this.#wasComplete ? { "core.lesson_status": "completed" } : {};
  }

  /**
   * @param {import("./suspended.js").Suspended} state
   * @param {boolean} isScoreTaken
   * @param {boolean} isUrgent
   */
  #save(state, isScoreTaken, isUrgent) {
    this.#saving = this.#saving.then(async () => {
      if (state.changed !== this.#changed && !isUrgent) return;
      const { text, isWhole } = await suspend(state);
      this.#isTaken = this.#set({ suspend_data: text }) && isScoreTaken;
      this.#notify("crowded", !isWhole);
      clearTimeout(this.#timer);
      if (isUrgent) this.commit();
      else this.#timer = setTimeout(() => this.commit(), PAUSE);
    });
  }

  /**
   * When this browser last saw a change, which tells whether it or the LMS has the later answers.
   * @param {number} [time] sets it
   */
  #changedHere(time) {
    const key = `tinylm scorm 1 ${location.pathname} ${this.student}`;
    try {
      if (time) localStorage.setItem(key, String(time));
      return Number(localStorage.getItem(key));
    } catch {
      return 0;
    }
  }
}
