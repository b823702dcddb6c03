import { download, fileName } from "./download.js";
import { StartError } from "./errors.js";
import { recall } from "./store.js";

/** @import { Bytes } from "./download.js" */

/**
 * @typedef {object} FileEntry
 * @property {string} url from the site's root
 * @property {number} size in bytes, gzipped
 * @property {number} unpacked
 */

/**
 * A runtime file, checked and unpacked: from the store if it is there, else from the site.
 * @param {URL} url
 * @param {FileEntry} entry
 * @param {AbortSignal} signal
 * @param {(received: number) => void} onBytes
 * @returns {Promise<{bytes: ArrayBuffer, downloaded?: Bytes}>} `downloaded` is for the store
 */
export async function loadFile(url, entry, signal, onBytes) {
  const stored = await recall(url);
  const recalled = stored && await unpack(stored, entry);
  if (recalled) return { bytes: recalled };

  // The second try goes past the browser's own cache, which may hold a damaged copy.
  for (const cache of /** @type {const} */ (["default", "reload"])) {
    const downloaded = await download(url, { signal, cache, onBytes });
    const bytes = await unpack(downloaded, entry);
    if (bytes) return { bytes, downloaded };
  }
  throw new StartError("damaged", fileName(url));
}

/**
 * Undefined if the bytes are damaged, which gzip's own checksum tells: plain HTTP has no crypto.subtle.
 * @param {Bytes} bytes
 * @param {FileEntry} entry
 */
async function unpack(bytes, entry) {
  // A server that calls the gzip a Content-Encoding has had the browser unpack it already.
  if (bytes.length === entry.unpacked) return bytes.slice().buffer;
  if (bytes.length !== entry.size) return undefined;
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return await new Response(stream).arrayBuffer().catch(() => undefined);
}
