// A short run starts by itself once the reader stops at its figure, so that nobody meets an empty chart.

import { all, root } from "./dom.js";
import { placeOf, READER } from "./places.js";

const DWELL_MS = 400;

/** @param {HTMLElement} button */
function isLookedAt(button) {
  const figure = button.closest(".figure")?.getBoundingClientRect();
  const isShut = button.closest("details:not([open])");
  return figure && !isShut && figure.top < innerHeight * 0.6 && figure.bottom > innerHeight * 0.4;
}

/** @param {import("./lab.js").Lab} lab */
export function startRunsInView(lab) {
  let timer = 0;
  let lastStarted = ""; // so that a run which cannot begin is tried only once

  function start() {
    const isOccupied = !root.matches(
      "[data-state=live]:not([data-working], [data-playing], [data-presenting])",
    );
    if (isOccupied || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const button = all("#main [data-starts-itself]").find(isLookedAt);
    if (!button || placeOf(button) !== READER || lab.place.name !== READER) return;
    const { action = "", name = "" } = button.dataset;
    const run = `${action} ${name} ${lab.link}`;
    if (run !== lastStarted) lab.act({ do: action, name });
    lastStarted = run;
  }

  function startSoon() {
    clearTimeout(timer);
    timer = setTimeout(start, DWELL_MS);
  }

  lab.on("settled", startSoon);
  addEventListener("scroll", startSoon, { passive: true });
  document.addEventListener("toggle", startSoon, { capture: true });
}
