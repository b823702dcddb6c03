// Packed models and tokenizers, kept between visits. Where storage is refused, they last as long as the page.

import { forget, keep, recall, recallAll, WRITING_MS } from "../python/store.js";
import { site, siteRoot } from "../site.js";
import { dropOldPieces } from "./arrived.js";
import { offerOf } from "./names.js";

/**
 * @typedef {object} Stored
 * @property {string} name
 * @property {"model" | "tokenizer"} kind
 * @property {number} parameters
 * @property {Record<string, Blob>} files
 * @property {string} [edition] set by `store`
 * @property {boolean} [isLasting] whether the browser has kept it
 */

/** @type {Promise<Map<string, Stored>> | undefined} */
let shelf;

/** @param {{name: string, kind: string}} item */
function placeOf({ name, kind }) {
  return new URL(`models/${kind}-${encodeURIComponent(name)}`, siteRoot());
}

/**
 * A copy is out of date once the packing changes, or the site packs other weights under its name.
 * @param {string} name
 */
function editionOf(name) {
  return JSON.stringify([site.models.packing, offerOf(name)?.files ?? null]);
}

async function readShelf() {
  const found = new Map();
  for (const item of /** @type {Stored[]} */ (await recallAll(new URL("models/", siteRoot())))) {
    if (item.edition === editionOf(item.name)) found.set(placeOf(item).href, { ...item, isLasting: true });
    else forget(placeOf(item));
  }
  dropOldPieces();
  return found;
}

export async function allStored() {
  return [...(await (shelf ??= readShelf())).values()];
}

/**
 * @param {string} name
 * @param {Stored["kind"]} [kind]
 */
export async function stored(name, kind = "model") {
  const [items, place] = [await (shelf ??= readShelf()), placeOf({ name, kind })];
  const late = !items.has(place.href) && await recall(place); // another tab may have fetched it meanwhile
  if (late && late.edition === editionOf(name)) items.set(place.href, { ...late, isLasting: true });
  return items.get(place.href);
}

/**
 * @param {Stored} item
 * @param {boolean} mayLast false if the worker that made it has run a reader's code
 */
export async function store(item, mayLast) {
  const copy = { ...item, edition: editionOf(item.name) };
  const place = placeOf(item);
  // What comes back lies on disk, so the files in memory can go.
  const kept = mayLast && await keep(place, copy, WRITING_MS) && await recall(place);
  (await (shelf ??= readShelf())).set(place.href, { ...copy, ...kept || {}, isLasting: Boolean(kept) });
}

/** @param {Stored} item */
export async function remove(item) {
  (await shelf)?.delete(placeOf(item).href);
  await forget(placeOf(item));
}

/** @param {Stored} item */
export function sizeOf(item) {
  return Object.values(item.files).reduce((sum, file) => sum + file.size, 0);
}
