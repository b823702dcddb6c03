// Where "why?" goes in an embed. A frame as tall as its figure may reach beyond the screen, so the answer
// cannot sit at its bottom edge, as it does on the pages. It goes under the number that was asked about.

import { hit, one } from "../dom.js";

const GAP = 10;
const REACH = 240; // it would rather go this much further down than cover the drawing

/** @param {import("../lab.js").Lab} lab */
export function placeAnswers(lab) {
  const [holder, main] = [one("[data-region=why]"), one("#main")];
  /** @type {HTMLElement | null} */
  let touched = null;
  /** @type {HTMLElement | null} */
  let asked = null;

  /** @param {HTMLElement} cell */
  function placeUnder(cell) {
    const [number, drawing] = [cell, one(".figure-body")].map((each) => each.getBoundingClientRect());
    const isNearEnd = drawing.bottom - number.bottom < Math.min(REACH, innerHeight / 3);
    holder.style.top = `${Math.max(isNearEnd ? drawing.bottom : 0, number.bottom) + scrollY + GAP}px`;
    holder.dataset.side = number.left < innerWidth / 2 ? "left" : "right";
    makeRoom();
    // Not scrollIntoView, which would scroll the host's page too.
    const leeway = number.top - Math.max(0, one(".bar").getBoundingClientRect().bottom) - GAP;
    scrollBy(0, Math.max(0, Math.min(holder.getBoundingClientRect().bottom - innerHeight, leeway)));
  }

  function makeRoom() {
    if (!one(".why")) delete holder.dataset.side;
    const room = holder.getBoundingClientRect().bottom - main.getBoundingClientRect().top;
    main.style.minHeight = holder.dataset.side ? `${room}px` : "";
  }

  for (const type of ["click", "keydown"]) {
    addEventListener(type, (event) => touched = hit(event, ":is(main, .bar) [data-cell]"), { capture: true });
  }
  lab.on("acted", (action) => {
    if (action.do === "ask") asked = action.name ? touched : null;
  });
  lab.on("painted", () => {
    if (!asked?.isConnected || !one(".why")) return makeRoom();
    placeUnder(asked);
    asked = null;
  });
  addEventListener("resize", makeRoom);
}
