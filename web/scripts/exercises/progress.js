// A student's answers, kept in the browser under their id. Everything reads, writes and watches them here.

import { site, siteRoot } from "../site.js";

/**
 * @typedef {object} Entry
 * @property {string} answer as checking.py reads it
 * @property {string} status of that answer when it was last checked, or "open"
 * @property {number} tries
 * @property {number} hints
 * @property {boolean} beforeId whether it was begun with no id, and so keeps the numbers that everyone gets
 * @property {string} stamp of the exercise that gave the status
 *
 * @typedef {Record<string, Entry>} Entries
 */

const PLACE = `tinylm progress 1 ${siteRoot().pathname}`;

/** @type {Map<string, string>} what storage would not take */
const held = new Map();
/** @type {(() => void)[]} */
const listeners = [];
let isRefused = false;
let isElsewhere = false;
let isFixed = false;
let isJustNamed = false; // whether nothing was done since answers took an id, which may be mistyped
let current = read("student") ?? "";

/** @param {string} name */
function read(name) {
  try {
    return held.get(name) ?? localStorage.getItem(`${PLACE} ${name}`);
  } catch {
    isRefused = true;
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} text
 */
function write(name, text) {
  try {
    localStorage.setItem(`${PLACE} ${name}`, text);
    held.delete(name);
  } catch {
    isRefused = true;
    held.set(name, text);
  }
}

function shelf() {
  return `of ${current.toLowerCase()}`;
}

function tell() {
  for (const listener of listeners) listener();
}

export function student() {
  return current;
}

/**
 * Each id has its own answers. Those that were given with none become this id's, unless it has its own.
 * @param {string} id
 * @param {Entries} [answered] in a hand-in that is being opened, and so its own too
 */
export function setStudent(id, answered = {}) {
  const [from, nameless] = [shelf(), !current || isJustNamed ? entries() : {}];
  current = id.trim().replace(/\s+/g, " ").slice(0, 100);
  write("student", current);
  const own = entries();
  const isFree = (/** @type {string} */ id) => !own[id]?.answer && !Object.hasOwn(answered, id);
  const carried = Object.keys(nameless).filter((id) => nameless[id].answer && isFree(id));
  if (carried.length) {
    isJustNamed = !Object.keys(own).length;
    for (const id of carried) {
      own[id] = { ...nameless[id], beforeId: Boolean(site.exercises[id]?.varies) };
      delete nameless[id];
    }
    write(shelf(), JSON.stringify(own));
    if (!held.has(shelf()) || held.has(from)) write(from, JSON.stringify(nameless));
  } else isJustNamed &&= from === shelf();
  tell();
}

/**
 * For a host that knows who the student is.
 * @param {string} id
 */
export function fixStudent(id) {
  isFixed = true;
  setStudent(id);
}

export function isStudentFixed() {
  return isFixed;
}

/** @returns {Entries} read afresh each time, since another tab may have written */
export function entries() {
  try {
    const stored = Object.entries(JSON.parse(read(shelf()) ?? "{}"));
    return Object.fromEntries(stored.filter(([, entry]) => typeof entry?.answer === "string"));
  } catch {
    return {};
  }
}

/**
 * @param {string} id
 * @returns {Entry} with no status if the exercise has changed since it was checked
 */
export function entry(id) {
  const { kind, stamp } = site.exercises[id];
  const [all, blank] = [entries(), {
    answer: "",
    status: "open",
    tries: 0,
    hints: 0,
    beforeId: false,
    stamp,
  }];
  const stored = Object.hasOwn(all, id) ? { ...blank, ...all[id] } : blank;
  if (stored.stamp === stamp) return stored;
  return kind === "guess" ? blank : { ...stored, status: "open", stamp }; // a choice may have moved
}

/**
 * @param {string} id
 * @param {Partial<Entry>} changes
 */
export function record(id, changes) {
  adopt({ [id]: { ...entry(id), ...changes } });
}

/** An id that was handed in is no slip, so the next one is another student. */
export function confirmStudent() {
  isJustNamed = false;
}

/** @param {Entries} more which replace those of the same exercises */
export function adopt(more) {
  isJustNamed = false;
  if (Object.keys(more).length) write(shelf(), JSON.stringify({ ...entries(), ...more }));
  tell();
}

/** @param {() => void} listener */
export function watch(listener) {
  listeners.push(listener);
}

/** Written answers count as done, and their points are the teacher's to give. */
export function score() {
  const [stored, total] = [entries(), { points: 0, outOf: 0, done: 0, count: 0 }];
  for (const [id, { kind, points, stamp }] of Object.entries(site.exercises)) {
    const status = stored[id]?.stamp === stamp ? stored[id].status : "open";
    total.count++;
    if (kind !== "written") total.outOf += points;
    if (status === "right") total.points += points;
    if (status === "right" || status === "written") total.done++;
  }
  return total;
}

/** For a host that keeps the answers itself. */
export function keptElsewhere() {
  isElsewhere = true;
  tell();
}

/** Whether the answers will outlast this page. */
export function isKept() {
  return isElsewhere || !isRefused;
}

addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(PLACE)) return;
  isJustNamed = false;
  if (!isFixed) current = read("student") ?? "";
  tell();
});
