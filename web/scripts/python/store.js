// Files kept between visits, by URL. IndexedDB, because plain HTTP has no Cache API.
// Storage may be forbidden, full or silent. Then nothing is found and nothing is kept, and that is all.

const PATIENCE_MS = 3000;
export const WRITING_MS = 60_000; // for something large

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open() {
  const request = indexedDB.open("tinylm-runtime", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("files");
  const opened = await result(request);
  opened.onversionchange = () => opened.close();
  return opened;
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(files: IDBObjectStore) => IDBRequest<T>} ask
 * @param {number} [patience]
 * @returns {Promise<T | null>} null if the storage failed
 */
function attempt(mode, ask, patience = PATIENCE_MS) {
  return new Promise((resolve) => {
    const giveUp = () => resolve(null);
    setTimeout(giveUp, patience);
    (database ??= open()).then((opened) => {
      const transaction = opened.transaction("files", mode);
      const request = ask(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = giveUp;
    }).catch(giveUp);
  });
}

/**
 * @param {URL} url
 * @returns {Promise<any>} undefined if there is none, and null if the storage did not say
 */
export function recall(url) {
  return attempt("readonly", (files) => files.get(url.href));
}

/**
 * @param {URL} url
 * @param {object} contents
 * @param {number} [patience] milliseconds
 */
export function keep(url, contents, patience) {
  return attempt("readwrite", (files) => files.put(contents, url.href), patience);
}

/**
 * @param {URL} folder
 * @returns {Promise<unknown[]>}
 */
export async function recallAll(folder) {
  const inFolder = () => IDBKeyRange.bound(folder.href, `${folder.href}\uffff`);
  return await attempt("readonly", (files) => files.getAll(inFolder())) ?? [];
}

/** @param {URL} url */
export function forget(url) {
  return attempt("readwrite", (files) => files.delete(url.href));
}

/**
 * Drop the other files from the same folder as these. Another site on this origin has another folder.
 * @param {URL[]} current
 */
export async function dropAllBut(current) {
  const folder = new URL(".", current[0]).href;
  const wanted = new Set(current.map(String));
  const stored = (await attempt("readonly", (files) => files.getAllKeys()) ?? []).map(String);
  const stale = stored.filter((url) => new URL(".", url).href === folder && !wanted.has(url));
  await Promise.all(stale.map((url) => forget(new URL(url))));
}
