// Where the focus and the scrollbars go when the reader comes to a page.

import { hit, one } from "./dom.js";

/** @param {number} top */
export function arrive(top) {
  one("#main").focus({ preventScroll: true });
  scrollTo(0, top);
  showCurrentStage();
}

export function showCurrentStage() {
  const [strip, current] = [one(".stages"), one(".stages [aria-current]")];
  if (current) strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
}

/**
 * Following the skip link would replace the state in the fragment.
 * @param {Event} event
 */
export function skipToLesson(event) {
  if (!hit(event, "a.skip")) return;
  event.preventDefault();
  one("#main").focus();
}
