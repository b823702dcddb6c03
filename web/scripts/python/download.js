import { StartError } from "./errors.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const STALL_MS = 30_000;

/**
 * Fetch a file's bytes.
 * @param {URL} url
 * @param {{signal: AbortSignal, cache: RequestCache, onBytes: (received: number) => void}} options
 * @returns {Promise<Bytes>}
 */
export async function download(url, { signal, cache, onBytes }) {
  const stalled = new AbortController();
  const abort = () => stalled.abort();
  signal.addEventListener("abort", abort);
  let timer = setTimeout(abort, STALL_MS);
  try {
    signal.throwIfAborted();
    const response = await fetch(url, { signal: stalled.signal, cache });
    if (!response.ok || !response.body) {
      throw new StartError([403, 404, 410].includes(response.status) ? "missing" : "network", fileName(url));
    }
    const reader = response.body.getReader();
    const chunks = [];
    let received = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(abort, STALL_MS);
      chunks.push(part.value);
      onBytes(received += part.value.length);
    }
    return joined(chunks);
  } catch (error) {
    throw error instanceof StartError ? error : new StartError("network", fileName(url));
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

/** @param {URL} url */
export function fileName(url) {
  return url.pathname.slice(url.pathname.lastIndexOf("/") + 1);
}

/** @param {Uint8Array[]} chunks */
function joined(chunks) {
  const whole = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}
