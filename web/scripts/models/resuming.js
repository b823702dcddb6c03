// A long file from the Hub, which goes on from where it was cut: in this download, or in an earlier one.

import { joined } from "../python/download.js";
import { keepPiece } from "./arrived.js";
import { ModelError } from "./errors.js";

/**
 * @import { Bytes } from "../python/download.js"
 * @import { Piece } from "./arrived.js"
 *
 * @typedef {object} Body
 * @property {number} start where in the file it begins
 * @property {number} fileSize 0 if the Hub does not say
 * @property {AsyncIterable<Bytes>} chunks
 */

const PIECE = 1 << 23;
// These bytes are fetched again and compared, since a redirect may hide the headers that tell versions apart.
const OVERLAP = 1 << 14;
const PAUSE_MS = 2000;
const MOST_REQUESTS = 20; // for one file, since a class shares the Hub's allowance

/**
 * @param {string} file
 * @param {Map<string, Piece>} arrived
 * @returns {Piece[]} from the file's start to the first gap
 */
export function startOf(file, arrived) {
  const pieces = [];
  for (let at = 0, piece; (piece = arrived.get(`${file} ${at}`)); at += piece.bytes.size) pieces.push(piece);
  return pieces;
}

/**
 * @param {{model: string, file: string, fileSize: number}} about
 * @param {Piece[] | Body} beginning what has arrived before, or else the first response
 * @param {(start: number) => Promise<Body>} open
 * @returns {AsyncGenerator<Bytes>}
 */
export async function* resumed({ model, file, fileSize }, beginning, open) {
  let [at, saved] = [0, 0];
  /** @type {Bytes[]} */
  let unsaved = [];
  let tail = new Uint8Array();

  /** @param {Bytes} chunk */
  function note(chunk) {
    at += chunk.length;
    tail = joined([tail, chunk.subarray(-OVERLAP)]).slice(-OVERLAP);
    return chunk;
  }

  function save() {
    if (at > saved) keepPiece({ model, part: `${file} ${saved}`, bytes: new Blob(unsaved), fileSize });
    [unsaved, saved] = [[], at];
  }

  /** @param {Body} body */
  async function* beyondWhatHasCome({ start, fileSize: size, chunks }) {
    if (size !== fileSize) throw new ModelError("changed", file);
    for await (const chunk of chunks) {
      const known = Math.min(at - start, chunk.length);
      for (let i = Math.max(0, at - tail.length - start); i < known; i++) {
        if (chunk[i] !== tail[start + i - (at - tail.length)]) throw new ModelError("changed", file);
      }
      start += chunk.length;
      if (known < chunk.length) yield chunk.subarray(known);
    }
  }

  for (const { bytes } of Array.isArray(beginning) ? beginning : []) {
    const buffer = await bytes.arrayBuffer().catch(() => null);
    if (!buffer) break;
    yield note(new Uint8Array(buffer));
    saved = at;
  }
  for (let requests = 1, fruitless = 0;; requests++) {
    const before = at;
    try {
      // Ranges have been refused on the Hub's storage. The last try reads past what has come instead.
      const start = fruitless < 2 ? at - tail.length : 0;
      const body = requests > 1 || Array.isArray(beginning) ? await open(start) : beginning;
      for await (const chunk of beyondWhatHasCome(body)) {
        unsaved.push(note(chunk));
        if (at - saved >= PIECE) save();
        yield chunk;
      }
      return;
    } catch (error) {
      fruitless = at > before ? 0 : fruitless + 1;
      const isPassing = error instanceof ModelError && ["cut", "unreachable"].includes(error.code);
      if (!isPassing) throw error;
      if (fruitless > 2 || requests === MOST_REQUESTS) throw new ModelError("cut", file);
    } finally {
      save();
    }
    if (fruitless === 1) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
}
