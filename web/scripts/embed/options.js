// What an embed's query string hides, locks and colours. Locks guide a reader; they keep no secret.

import { all, one } from "../dom.js";

/** The controls of each part that can be locked. */
export const PARTS = {
  text:
    "#text, [data-action=type-text], [data-action=add-token], [data-action=add-next], [data-action=branch]",
  next: "[data-action=add-next]",
  model: "[data-action=use-model]",
  controls: ".figure :is([data-action], [data-play]), .flag",
  weights: "[data-weight]",
};

/**
 * Call this again after every painting, which brings controls back as Python drew them.
 * @param {Document} page
 * @param {URLSearchParams} options
 */
export function applyOptions(page, options) {
  /** @param {string} key */
  const listed = (key) => options.getAll(key).flatMap((list) => list.split(","));
  const { dataset } = page.documentElement;
  dataset.hide = listed("hide").join(" ");
  dataset.lock = listed("lock").join(" ");
  dataset.theme = options.get("theme") ?? "";
  const locked = [...listed("hide"), ...listed("lock")];
  for (const [part, controls] of Object.entries(PARTS)) {
    if (locked.includes(part)) all(controls, page).forEach(lock);
  }
  if (locked.includes("text")) one("#text", page).toggleAttribute("readonly", true);
}

/**
 * The shell finds controls by these attributes. Without its own, a weight is a number that answers "why?".
 * @param {HTMLElement} control
 */
function lock(control) {
  for (const name of ["data-action", "data-play", "data-weight"]) control.removeAttribute(name);
  control.toggleAttribute("data-locked", true);
  if (control.matches("button, select, input")) control.toggleAttribute("disabled", true);
}
