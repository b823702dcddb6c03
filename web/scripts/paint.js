// Python's HTML goes into the page here, and nowhere else. The worker is untrusted, so all of it is sanitised.

import DOMPurify from "dompurify";
import untypedMorphdom from "morphdom";
import { all, one, root } from "./dom.js";
import { addTabStops } from "./stops.js";

/** @typedef {{title: string, opening: string, main: string}} WholePage */

// Its declarations are written for CommonJS, where the function lies one level down.
const morphdom = /** @type {typeof untypedMorphdom.default} */ (/** @type {unknown} */ (untypedMorphdom));

const HELD_PICTURE = /^data:image\/(png|jpeg|gif|webp|svg\+xml);base64,/;
const MARGIN = 20; // pixels beyond the screen that count as on it

DOMPurify.setConfig({
  RETURN_DOM: true,
  FORBID_TAGS: ["style", "form", "picture", "source", "video", "audio"],
  FORBID_ATTR: ["srcset"],
});

// A raster is an SVG image that holds its own pixels. No image may name anything else.
DOMPurify.addHook("uponSanitizeAttribute", (element, attribute) => {
  const isAddress = element.localName === "image" && attribute.attrName.endsWith("href");
  if (isAddress && !attribute.attrValue.startsWith("data:image/png;base64,")) attribute.keepAttr = false;
});

// A lesson's picture holds its own bytes too. Any other `img` would be a request that the worker chose.
DOMPurify.addHook("uponSanitizeElement", (node) => {
  if (
    node instanceof Element && node.localName === "img" && !HELD_PICTURE.test(node.getAttribute("src") ?? "")
  ) node.remove();
});

/** @type {WeakMap<Element, string>} */
const lastPainted = new WeakMap();

export function regions() {
  return all("[data-region]");
}

/** @param {HTMLElement} region */
export function isOnScreen(region) {
  if (region.dataset.region === "why") return true;
  const box = region.getBoundingClientRect();
  return box.bottom > -MARGIN && box.top < innerHeight + MARGIN && !region.closest(".unseen");
}

/** @param {string} html */
function sanitised(html) {
  const body = /** @type {HTMLElement} */ (/** @type {unknown} */ (DOMPurify.sanitize(html)));
  addTabStops(body);
  return body;
}

/**
 * @param {string} name
 * @param {WholePage} page
 */
export function paintPage(name, page) {
  root.dataset.page = name;
  document.title = page.title;
  one("#opening").replaceChildren(...sanitised(page.opening).childNodes);
  one("#main").replaceChildren(...sanitised(page.main).childNodes);
}

/**
 * @param {string} name
 * @param {string} html
 * @param {boolean} isBehind whether the reader has acted again since this was drawn
 */
export function paintRegion(name, html, isBehind) {
  const region = one(`[data-region="${CSS.escape(name)}"]`);
  if (!region || lastPainted.get(region) === html) return;
  lastPainted.set(region, html);
  paintInto(region, html, isBehind);
}

/**
 * An element with `data-own` and a `data-key` is drawn once, and then left to the script that looks after it.
 * @param {HTMLElement} parent
 * @param {string} html
 * @param {boolean} isBehind
 */
export function paintInto(parent, html, isBehind) {
  morphdom(parent, sanitised(html), {
    childrenOnly: true,
    getNodeKey: (node) => node instanceof Element ? node.getAttribute("data-key") : null,
    onBeforeElUpdated: (shown, drawn) => {
      if (shown.hasAttribute("data-own")) return false;
      if (shown === document.activeElement) keepInUse(shown, drawn, isBehind);
      if (shown instanceof HTMLDetailsElement) drawn.toggleAttribute("open", shown.open);
      return !shown.isEqualNode(drawn);
    },
  });
}

/**
 * Leave the focused element its focus, and what the reader is doing in it.
 * @param {HTMLElement} shown
 * @param {HTMLElement} drawn
 * @param {boolean} isBehind
 */
function keepInUse(shown, drawn, isBehind) {
  if (shown.hasAttribute("tabindex")) drawn.tabIndex = shown.tabIndex;
  if (shown instanceof HTMLInputElement && drawn instanceof HTMLInputElement) {
    const isHalfTyped = shown.type === "text" && shown.defaultValue === drawn.defaultValue;
    if (isBehind || isHalfTyped) drawn.value = shown.value;
  }
}
