// The pieces of a download that is not whole yet. They outlast a failure and a reload, so that it can go on.

import { forget, keep, recallAll, WRITING_MS } from "../python/store.js";
import { siteRoot } from "../site.js";

/**
 * @typedef {object} Piece
 * @property {string} model
 * @property {string} part which of the model's pieces it is
 * @property {Blob} bytes
 * @property {number} [fileSize] of the file that it was cut from
 * @property {number} [time] when it came
 */

const LIFE_MS = 7 * 24 * 3600_000;

/** @param {string} [model] without one, the folder of them all */
function folderOf(model) {
  return new URL(model ? `arrived/model-${encodeURIComponent(model)}/` : "arrived/", siteRoot());
}

/** @param {Piece} piece */
function placeOf({ model, part }) {
  return new URL(`part-${encodeURIComponent(part)}`, folderOf(model));
}

/** @param {string} [model] */
function piecesOf(model) {
  return /** @type {Promise<Piece[]>} */ (recallAll(folderOf(model)));
}

/**
 * @param {string} model
 * @returns {Promise<Map<string, Piece>>} by part
 */
export async function arrivedOf(model) {
  return new Map((await piecesOf(model)).map((piece) => [piece.part, piece]));
}

/**
 * Nothing waits for this: the storage does what it is asked in order.
 * @param {Piece} piece
 */
export function keepPiece(piece) {
  keep(placeOf(piece), { ...piece, time: Date.now() }, WRITING_MS);
}

/** @param {string} model */
export async function dropPieces(model) {
  await Promise.all((await piecesOf(model)).map((piece) => forget(placeOf(piece))));
}

/** Those of downloads that the reader never came back to. */
export async function dropOldPieces() {
  for (const piece of await piecesOf()) if (Date.now() - Number(piece.time) > LIFE_MS) forget(placeOf(piece));
}
