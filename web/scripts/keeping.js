// What Python asks to have kept, such as a trained model. Where storage is refused, it lasts as long as the tab.

import { decoded } from "./python/carried.js";
import { forget, keep, recall, WRITING_MS } from "./python/store.js";
import { recalled, remember } from "./session.js";
import { siteRoot } from "./site.js";

const MOST_BYTES = 100e6; // of one item

/** @type {Map<string, import("./python/download.js").Bytes>} */
const held = new Map([["tab", new TextEncoder().encode(tabIds().join(" "))]]);
/** What the storage failed to hand over. Python takes it to be absent, and must not write over it. */
const unread = new Set();
const otherTabs = new BroadcastChannel(`tinylm kept ${siteRoot()}`);

/**
 * The worker chooses the name, and can reach no other place by it.
 * @param {string} name
 */
function placeOf(name) {
  return new URL(`kept/item-${encodeURIComponent(name)}`, siteRoot());
}

/**
 * @param {string} name
 * @param {boolean} mayStore whether the browser's storage is open to this worker
 */
export async function kept(name, mayStore) {
  if (held.has(name) || !mayStore) return held.get(name);
  const bytes = await recall(placeOf(name));
  if (bytes) held.set(name, bytes);
  if (bytes === null) unread.add(name);
  else unread.delete(name);
  return bytes ?? undefined;
}

/** A duplicated tab inherits the other's memory. It finds the id still in use, and takes a new one. */
function tabIds() {
  const { ids: earlier = [], isInUse = true } = recalled("id") ?? {};
  const ids = isInUse ? [Math.random().toString(36).slice(2), ...earlier.slice(0, 5)] : earlier;
  /** @param {boolean} isInUse */
  const mark = (isInUse) => remember("id", { ids, isInUse });
  addEventListener("pagehide", () => mark(false));
  addEventListener("pageshow", () => mark(true));
  mark(true);
  return ids;
}

/**
 * @param {string} name
 * @param {string} base64 empty to remove it
 * @param {boolean} mayStore
 * @returns {Promise<boolean>} false if it will not outlast the tab
 */
export async function keepForPython(name, base64, mayStore) {
  const bytes = decoded(base64);
  if (bytes.length > MOST_BYTES) return false;
  held.set(name, bytes);
  if (!mayStore || unread.has(name)) return false;
  if (!bytes.length) {
    await forget(placeOf(name)); // another tab may be using it, and can go on doing so
    return true;
  }
  if (!await keep(placeOf(name), bytes, WRITING_MS)) return false;
  otherTabs.postMessage(name);
  return true;
}

/**
 * Tell Python what other tabs store, so that it does not write an old list over theirs.
 * @param {import("./lab.js").Lab} lab
 */
export function followOtherTabs(lab) {
  otherTabs.addEventListener("message", async ({ data: name }) => {
    if (!lab.mayStore) return;
    held.delete(name);
    const reply = lab.python && await lab.call("kept-elsewhere", name).catch(() => null);
    if (reply?.answer) lab.act({ do: "refresh" });
  });
}
