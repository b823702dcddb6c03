// What the builder says about the site that this document belongs to.

import { one } from "./dom.js";

/**
 * @type {{build: string, pages: string[], assets: string[]}} `build` differs whenever any file does.
 *   `assets` are what pages need besides the runtime.
 */
export const site = JSON.parse(one("#site").textContent ?? "");

/** @type {import("./python/start.js").Manifest} */
export const runtime = JSON.parse(one("#runtime").textContent ?? "");
