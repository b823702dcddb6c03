// Answer from the offline copy when the network does not. It knows no version, so it is never out of date.

import { isShelvedAsset, openShelf } from "./shelf.js";

/** @typedef {{request: Request, respondWith(r: Promise<Response>): void, waitUntil(p: Promise<unknown>): void}} Fetch */

const PATIENCE_MS = 3000;

const worker = /** @type {any} */ (globalThis);
const root = new URL("./", location.href).href;

worker.oninstall = () => worker.skipWaiting();
worker.onactivate = (/** @type {Fetch} */ event) => event.waitUntil(worker.clients.claim());

worker.onfetch = (/** @type {Fetch} */ event) => {
  const { url, method, mode } = event.request;
  if (method !== "GET" || !url.startsWith(root)) return;
  const path = url.slice(root.length).replace(/[?#].*/s, "");
  if (isShelvedAsset(path)) event.respondWith(asset(event, path));
  else if (mode === "navigate" && /^(embed\/)?[\w-]*(\.html)?$/.test(path)) {
    event.respondWith(page(event, `${path.replace(/\.html$/, "") || "index"}.html`));
  }
};

/**
 * An asset never changes, so the copy also serves a tab whose files a deploy has removed.
 * @param {Fetch} event
 * @param {string} path
 */
function asset(event, path) {
  const asked = fetch(event.request).then((response) =>
    response.ok ? shelved(event, path, response) : response
  );
  return orCopy(asked, path, (response) => response.ok);
}

/**
 * The host is always asked, since the browser's own cache may hold a page whose assets are gone.
 * @param {Fetch} event
 * @param {string} path
 */
function page(event, path) {
  const asked = fetch(event.request, { cache: "no-cache" }).then((response) =>
    response.ok && path.startsWith("embed/") ? shelved(event, path, response) : response
  );
  return orCopy(asked, path, (response) => response.status < 500);
}

/**
 * The copy answers if the network fails, or is crowded and says nothing.
 * @param {Promise<Response>} asked
 * @param {string} path
 * @param {(response: Response) => boolean} isGood
 */
async function orCopy(asked, path, isGood) {
  const answer = asked.catch(() => null);
  const early = await Promise.race([answer, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  if (early instanceof Response && isGood(early)) return early;
  return await copyOf(path) ?? await answer ?? Response.error();
}

/**
 * @param {Fetch} event
 * @param {string} path
 * @param {Response} response
 */
function shelved(event, path, response) {
  const copy = response.clone();
  event.waitUntil(openShelf(root).then((shelf) => shelf.put(root + path, copy)).catch(() => {}));
  return response;
}

/** @param {string} path */
function copyOf(path) {
  return openShelf(root).then((shelf) => shelf.match(root + path, { ignoreVary: true })).catch(() => {});
}
