// A lesson's figure may have a state of its own. The reader acts in one place at a time: the last one touched.

import { hit, one } from "./dom.js";

export const READER = ""; // the place of everything that has no state of its own

/** @param {Element | null} element */
export function placeOf(element) {
  return element?.closest("[data-place]")?.getAttribute("data-place") ?? READER;
}

/**
 * Turn to a place ahead of any action in it. The bar, and whatever floats over the page, follow the current one.
 * @param {import("./lab.js").Lab} lab
 */
export function followPlaces(lab) {
  /** @param {Event} event */
  function turn(event) {
    const isScrolling = event.type === "pointerdown" && /** @type {PointerEvent} */
      (event).pointerType !== "mouse";
    const isPassing = event.type === "focusin" && event.target === one("#main"); // as a press on any cell does
    if (isScrolling || isPassing || !hit(event, "#opening, #main, .masthead")) return;
    const place = hit(event, "[data-place]");
    lab.turnTo(placeOf(place), place?.dataset.original);
  }
  for (const type of ["pointerdown", "click", "focusin", "input", "change"]) {
    document.addEventListener(type, turn, { capture: true });
  }
}
