// How an address names a page and a state. Where only its fragment may change, the page is named there too.

import { root } from "./dom.js";
import { hasNoOrigin } from "./python/carried.js";
import { runtime, site } from "./site.js";

const PAGE_KEY = /(?:^|&)page=([\w-]+)(?=&|$)/;
const builtPage = root.dataset.page ?? "index";
const isPathFixed = hasNoOrigin || runtime.inline;

/**
 * A fragment as Python reads it: with no "#", and without the page.
 * @param {string} hash
 */
export function stateIn(hash) {
  return hash.replace(/^#/, "").replace(PAGE_KEY, "");
}

/**
 * The page that an address of this site shows.
 * @param {{pathname: string, hash: string}} address
 */
export function pageAt({ pathname, hash }) {
  const file = runtime.inline ? "" : pathname.split("/").at(-1)?.replace(/\.html$/, "") || "index";
  return [hash.slice(1).match(PAGE_KEY)?.[1], file].find((name) => name && site.pages.includes(name)) ??
    builtPage;
}

/**
 * The page that a link leads to, if it is one of the site's.
 * @param {Element} link
 */
export function pageLinkedBy(link) {
  const href = link.getAttribute("href") ?? "";
  return (href.startsWith("#") ? href.slice(1).match(PAGE_KEY) : href.match(/^([\w-]+)\.html(#|$)/))?.[1];
}

/**
 * What a link to a page holds, for a browser that follows it by itself.
 * @param {string} page
 * @param {string} state
 */
export function linkTo(page, state) {
  return runtime.inline ? `#${withPage(page, state)}` : `${page}.html${state && "#"}${state}`;
}

/**
 * The address that this document may take to show a page.
 * @param {string} page
 * @param {string} state
 */
export function addressOf(page, state) {
  const address = new URL(location.href);
  address.hash = isPathFixed && page !== builtPage ? withPage(page, state) : state;
  const isThere = isPathFixed || page === pageAt({ pathname: address.pathname, hash: "" });
  return isThere ? address.href : new URL(linkTo(page, state), address).href;
}

/**
 * @param {string} page
 * @param {string} state
 */
function withPage(page, state) {
  return `${state}${state && "&"}page=${page}`;
}
