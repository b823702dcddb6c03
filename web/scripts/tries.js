// A "Try it" box changes the figure above it, which on a small screen may have scrolled out of view.

import { all, hit, one } from "./dom.js";

const GAP = 36; // pixels, enough for the figure’s caption to gain a line

/** Scroll back to as much of that figure as fits with the pressed button. */
export function showWhatTriesChange() {
  document.addEventListener("click", (event) => {
    const button = hit(event, "#main .try [data-action=try-out]");
    if (!button) return;
    const pressed = button.getBoundingClientRect();
    const above = all("#main .figure").filter((each) => each.checkVisibility?.() ?? true).findLast((each) => {
      const box = each.getBoundingClientRect();
      return box.height && box.bottom <= pressed.top;
    });
    if (!above) return;
    growUpwards(above, button);
    const figure = above.getBoundingClientRect();
    const hidden = one(".bar").getBoundingClientRect().bottom - figure.top;
    const room = innerHeight - pressed.bottom - GAP;
    if (hidden < figure.height / 2 || room <= 0) return;
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    scrollBy({ top: -Math.min(hidden + GAP, room), behavior: isCalm ? "instant" : "smooth" });
  });
}

/**
 * A figure that grows must not push away the button that is in use.
 * @param {HTMLElement} figure
 * @param {HTMLElement} button
 */
function growUpwards(figure, button) {
  const region = /** @type {HTMLElement} */ (figure.closest("[data-region]"));
  region.style.overflowAnchor = "none";
  button.addEventListener("blur", () => region.style.overflowAnchor = "", { once: true });
}
