// The files of a model that `--model` packed into the site. site_builder/site_models.py writes them.

import { carriedBy, hasNoOrigin, readInline } from "../python/carried.js";
import { download, fileName } from "../python/download.js";
import { StartError } from "../python/errors.js";
import { runtime, siteRoot } from "../site.js";
import { arrivedOf, keepPiece } from "./arrived.js";
import { ModelError } from "./errors.js";

/** @import { Shard } from "./names.js" */

const [QUOTE, ESCAPE, FLIP] = [0x22, 0x7e, 0x4000];
const AT_ONCE = 3;

/** For where nothing can be stored. @type {Map<string, Blob>} the last failed download's shards, by URL */
let salvaged = new Map();

/**
 * A shard's name holds its hash, so one that came earlier is as good as new.
 * @param {string} model
 * @param {Record<string, Shard[]>} files
 * @param {import("./panel.js").Job} job
 * @returns {Promise<Record<string, Blob>>}
 */
export async function fromSite(model, files, { signal, onBytes }) {
  const waiting = Object.values(files).flat();
  const pieces = await arrivedOf(model);
  /** @type {Map<string, Blob>} */
  const arrived = new Map();

  /** @param {Shard} shard */
  async function bring(shard) {
    const earlier = pieces.get(shard.url)?.bytes ?? salvaged.get(shard.url);
    const bytes = earlier ?? await unpacked(shard, signal, onBytes);
    if (earlier) onBytes(shard.size);
    else keepPiece({ model, part: shard.url, bytes });
    arrived.set(shard.url, bytes);
  }

  async function work() {
    for (let shard; (shard = waiting.shift());) await bring(shard);
  }

  // One that fails leaves the others to bring what they can.
  const outcomes = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  salvaged = failure && !signal.aborted ? new Map([...salvaged, ...arrived]) : new Map();
  if (failure) throw failure.reason;
  /** @param {Shard[]} shards */
  const whole = (shards) => new Blob(shards.map(({ url }) => arrived.get(url) ?? ""));
  return Object.fromEntries(Object.entries(files).map(([file, shards]) => [file, whole(shards)]));
}

/**
 * gzip's own checksum tells if a shard is damaged. After that or a cut, a second try goes past the cache.
 * @param {Shard} shard
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} onBytes
 */
async function unpacked(shard, signal, onBytes) {
  let counted = 0;
  /** @param {number} received */
  const reach = (received) => {
    if (received > counted) onBytes(received - counted);
    counted = Math.max(counted, received);
  };
  for (const cache of /** @type {const} */ (["default", "reload"])) {
    signal.throwIfAborted();
    const bytes = await load(shard, { signal, cache, onBytes: reach }).catch((error) => {
      if (!(error instanceof StartError)) throw error;
      if (error.code !== "network" || cache === "reload") {
        throw new ModelError(`site-${error.code}`, shard.url);
      }
    });
    if (!bytes) continue;
    const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
    const data = await new Response(stream).arrayBuffer().catch(() => null);
    if (!data || bytes.length !== shard.holds) continue;
    reach(shard.size);
    return new Blob([data]);
  }
  throw new ModelError("site-damaged", shard.url);
}

/**
 * @param {Shard} shard
 * @param {Parameters<typeof download>[1]} options
 */
async function load({ url: path, holds }, options) {
  const url = new URL(path, siteRoot());
  if (runtime.inline && document.getElementById(fileName(url))) return readInline(url);
  // The one-file site leaves a large model in the folder beside it.
  const place = runtime.inline ? new URL(path, location.href) : url;
  if (!hasNoOrigin) {
    const script = await download(place, options);
    const units = new Uint16Array(script.buffer, 0, script.length >> 1);
    return unescaped(units.subarray(units.indexOf(QUOTE) + 1), holds);
  }
  const text = await carriedBy(place, options);
  const units = new Uint16Array(text.length);
  for (let i = 0; i < units.length; i++) units[i] = text.charCodeAt(i);
  return unescaped(units, holds);
}

/**
 * @param {Uint16Array<ArrayBuffer>} units they are overwritten
 * @param {number} holds
 */
function unescaped(units, holds) {
  let count = 0;
  for (let i = 0; i < units.length; i++) units[count++] = units[i] === ESCAPE ? units[++i] ^ FLIP : units[i];
  return new Uint8Array(units.buffer, units.byteOffset, Math.min(holds, count * 2));
}
