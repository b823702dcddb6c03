// The little that the shell must know of a link while there is no Python to read it. See docs/formats.md.

import { site } from "./site.js";

const BOUND_TO_MODEL = ["written", "off", "mean", "show", "why"];

/** @param {string} link */
export function fieldsOf(link) {
  return new URLSearchParams(link.replace(/^#/, "").replaceAll("&amp;", "&"));
}

/** @param {string} link */
export function modelIn(link) {
  return fieldsOf(link).getAll("model").at(-1) ?? site.models.builtIn[0];
}

/** @param {string} link */
export function textIn(link) {
  return fieldsOf(link).getAll("text").at(-1)?.slice(-site.longestText);
}

/**
 * The link with another model. Python does this better, but needs the model that is being left.
 * @param {string} link
 * @param {string} name
 */
export function withModel(link, name) {
  return withField(link, "model", name, BOUND_TO_MODEL);
}

/**
 * @param {string} link
 * @param {string} text
 */
export function withText(link, text) {
  return withField(link, "text", text.slice(-site.longestText), ["written"]);
}

/**
 * @param {string} link
 * @param {string} key
 * @param {string} value
 * @param {string[]} dependent the keys that lose their meaning
 */
function withField(link, key, value, dependent) {
  const fields = fieldsOf(link);
  fields.set(key, value);
  for (const each of dependent) fields.delete(each);
  return String(fields);
}
