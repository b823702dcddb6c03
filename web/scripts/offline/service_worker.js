// Answer from the offline copy when the network does not. It knows no version, so it is never out of date.

import { isShelvedAsset, openShelf } from "./shelf.js";

/** @typedef {{request: Request, respondWith(r: Promise<Response>): void, waitUntil(p: Promise<unknown>): void}} Fetch */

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
async function asset(event, path) {
  const response = await fetch(event.request).catch(() => Response.error());
  return response.ok ? shelved(event, path, response) : await copyOf(path) ?? response;
}

/**
 * The host is always asked, since the browser's own cache may hold a page whose assets are gone.
 * @param {Fetch} event
 * @param {string} path
 */
async function page(event, path) {
  try {
    const response = await fetch(event.request, { cache: "no-cache" });
    return response.ok && path.startsWith("embed/") ? shelved(event, path, response) : response;
  } catch {
    return await copyOf(path) ?? Response.error();
  }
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
