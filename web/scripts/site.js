// What the builder says about the site that this document belongs to.

import { one } from "./dom.js";

/**
 * @typedef {object} Models
 * @property {string[]} builtIn the small ones, of which a reader starts with the first
 * @property {string[]} unlisted offers that the course leaves out of its menu
 * @property {import("./models/names.js").Offer[]} offers
 * @property {string} packing the version of packed weights
 * @property {number} unrounded the most parameters that a model may have and not be rounded
 */

/**
 * @typedef {Record<string, {kind: string, points: number, stamp: string, varies: boolean}>} Exercises
 */

/**
 * @typedef {object} Site
 * @property {string} build differs whenever any file does
 * @property {string[]} pages
 * @property {string[]} assets what pages need besides the files that Python starts with
 * @property {string} editor
 * @property {number} longestText in characters
 * @property {Models} models
 * @property {Exercises} exercises
 */

/** @type {Site} */
export const site = JSON.parse(one("#site").textContent ?? "");

/** @type {import("./python/start.js").Manifest} */
export const runtime = JSON.parse(one("#runtime").textContent ?? "");

/** The one-file site may be at an address that is no base for others, such as a blob's. */
export function siteRoot() {
  return new URL(runtime.inline ? "file:///" : runtime.root ?? "./", document.baseURI);
}
