// What the bar shows while the page waits for a link's model, with no Python to draw it.

import { one, root } from "../dom.js";
import { textIn } from "../link_fields.js";
import { paintRegion } from "../paint.js";

/** The bars of another model must not pass for this one's. */
export function withdrawPrediction() {
  root.toggleAttribute("data-behind", true);
  paintRegion("next", /** @type {HTMLElement} */ (one("#next").cloneNode()).outerHTML, false);
  paintRegion("announcement", "", false);
}

/** @param {string} link */
export function showText(link) {
  const field = /** @type {HTMLTextAreaElement} */ (one("#text"));
  field.value = textIn(link) ?? field.defaultValue;
}
