// What a model's name says, and what the site knows of it. The shell must tell without starting Python.

import { site } from "../site.js";

/**
 * @typedef {{url: string, size: number, holds: number}} Shard
 *
 * @typedef {object} Offer as in tinylm/lab/models/stock.py
 * @property {string} name
 * @property {string} title
 * @property {number} size
 * @property {number} tokenizer_size
 * @property {number} parameters
 * @property {Record<string, Shard[]> | null} [files] if it is packed in the site
 */

const PART = String.raw`\w[\w.-]{0,95}`;
export const HUB_ID = new RegExp(`^${PART}/${PART}$`);
export const FROM_FILES = new RegExp(`^${PART}~[0-9a-f]{8}$`);
export const TRAINED = /^own-[0-9a-f]{8}$/; // on the training page. Only Python can tell if it is here

/** @param {string} name */
export function offerOf(name) {
  return site.models.offers.find((offer) => offer.name === name);
}

/**
 * Whether the shell has to bring it.
 * @param {string} name
 */
export function isReal(name) {
  return HUB_ID.test(name) || FROM_FILES.test(name) || offerOf(name) !== undefined;
}

/** @param {{parameters: number} | undefined} model */
export function isRounded(model) {
  return (model?.parameters ?? 0) > site.models.unrounded;
}

/** @param {string} name */
export function titleOf(name) {
  return offerOf(name)?.title ?? name.replace(/^.*\/|~.*$/g, "");
}

/**
 * @param {string} folder
 * @param {string} checksum
 */
export function nameForFiles(folder, checksum) {
  return `${folder.replace(/[^\w.-]+/g, "-").replace(/^[-.]+|-+$/g, "").slice(0, 60) || "model"}~${checksum}`;
}

/** @param {number} bytes */
export function megabytes(bytes) {
  return bytes >= 9.95e6
    ? Math.round(bytes / 1e6).toLocaleString("en")
    : Math.max(bytes / 1e6, 0.1).toFixed(1);
}
