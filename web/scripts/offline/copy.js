// Make the site's offline copy, once Python is running and the network has nothing better to do.

import { hasNoOrigin } from "../python/carried.js";
import { runtime, site } from "../site.js";
import { isShelvedAsset, openShelf } from "./shelf.js";

const root = new URL("./", location.href).href;
const SERVICE_WORKER = `${root}service-worker.js`;

/** @param {import("../lab.js").Lab} lab */
export function keepOfflineCopy(lab) {
  if (hasNoOrigin || runtime.inline || parent !== window) return;
  // Storage may be forbidden or full, and the network may go. The next visit tries again.
  lab.addEventListener("settled", () => makeCopy().catch(() => {}), { once: true });
}

async function makeCopy() {
  const workers = navigator.serviceWorker;
  if (!workers || !navigator.onLine) return;
  const isRegistered = (await workers.getRegistration())?.scope === root;
  // Registering a script of the wrong type would log an error that cannot be caught.
  if (!isRegistered && !/(java|ecma)script/i.test(await typeOf(SERVICE_WORKER))) return;
  const shelf = await openShelf(root);
  if (!await holdsThisBuild(shelf)) await replaceCopy(shelf);
  if (!isRegistered) await workers.register(SERVICE_WORKER);
  await workers.ready;
  for (const url of assetsUsed()) if (!await shelf.match(url, { ignoreVary: true })) await shelf.add(url);
}

/** @param {string} url */
async function typeOf(url) {
  const response = await fetch(url);
  return response.ok && (await response.blob()).type || "";
}

/** @param {Cache} shelf */
async function holdsThisBuild(shelf) {
  const last = await shelf.match(`${root}${site.pages.at(-1)}.html`);
  return (await last?.text())?.includes(site.build);
}

/**
 * Nothing changes until every file has come, and is of this build. The last page goes in last.
 * @param {Cache} shelf
 */
async function replaceCopy(shelf) {
  const pages = await Promise.all(site.pages.map((page) => ofThisBuild(`${page}.html`)));
  const assets = await Promise.all(site.assets.map(ofThisBuild));
  for (const old of await shelf.keys()) await shelf.delete(old);
  for (const { url, copy } of [...assets, ...pages]) await shelf.put(url, copy);
}

/** @param {string} path */
async function ofThisBuild(path) {
  const isPage = path.endsWith(".html");
  const response = await fetch(root + path, { cache: isPage ? "no-cache" : "force-cache", priority: "low" });
  const body = await response.blob();
  const text = isPage ? await body.text() : "";
  const isWhole = !isPage || (text.includes(site.build) && text.includes("</html>"));
  if (!response.ok || !isWhole) throw new Error(path);
  return { url: root + path, copy: new Response(body) }; // a redirected one could answer no navigation
}

/** Those that were loaded on demand before the service worker could see them. */
function assetsUsed() {
  const urls = performance.getEntriesByType("resource").map(({ name }) => name);
  return urls.filter((url) => url.startsWith(root) && isShelvedAsset(url.slice(root.length)));
}
