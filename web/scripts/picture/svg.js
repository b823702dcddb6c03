// Writing SVG in the plain form that slide and drawing programs read.

// deno-lint-ignore no-control-regex
const NOT_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff\p{Surrogate}]/gu;

/** @typedef {Record<string, string | number | false | undefined>} Attributes */

/**
 * @param {Element | null} parent
 * @param {string} tag
 * @param {Attributes} [attributes] those that are false or undefined are left out
 * @param {string} [text]
 */
export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    element.setAttribute(name, String(typeof value === "number" ? rounded(value) : value));
  }
  element.textContent = text.replace(NOT_XML, "");
  parent?.append(element);
  return element;
}

/** @param {number} value */
export function rounded(value) {
  return Math.round(value * 100) / 100;
}

/** @param {DOMMatrix} matrix */
export function transformOf({ a, b, c, d, e, f }) {
  return `matrix(${[a, b, c, d, e, f].map((value) => Number(value.toFixed(4))).join(" ")})`;
}

/** A computed colour, in any of its notations. */
export const COLOUR = /(?:rgba?|oklab|oklch|lab|lch|color)\([^)]*\)/g;

/** @type {Map<string, number[]>} */
const channels = new Map();

/**
 * A colour as hexadecimal sRGB and an opacity. What is invisible gives null.
 * @param {string} property such as "fill"
 * @param {string} colour as computed
 * @returns {Attributes | null}
 */
export function paint(property, colour) {
  if (colour === "none") return null;
  if (!channels.has(colour)) {
    const probe = document.head.appendChild(document.createElement("span"));
    probe.style.color = `color-mix(in srgb, ${colour}, ${colour})`;
    channels.set(colour, (getComputedStyle(probe).color.match(/-?[\d.]+(e-?\d+)?/g) ?? []).map(Number));
    probe.remove();
  }
  const [red, green, blue, alpha = 1] = channels.get(colour) ?? [];
  const bytes = [red, green, blue].map((share) => Math.round(255 * Math.min(1, Math.max(0, share))));
  const hex = `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  return alpha ? { [property]: hex, [`${property}-opacity`]: alpha < 1 && alpha } : null;
}

/**
 * Add a definition, such as a gradient, to the picture that `parent` is in.
 * @param {Element} parent
 * @param {string} tag
 * @param {Attributes} [attributes]
 */
export function define(parent, tag, attributes) {
  const definitions = /** @type {Element} */ (parent.closest("svg")?.querySelector("defs"));
  return add(definitions, tag, { id: `d${definitions.children.length}`, ...attributes });
}
