// The height that an embed needs, and where "why?" goes. A frame as tall as its figure reaches beyond the
// screen, so the answer cannot sit at its bottom edge, as it does on the pages. It goes near the number.

import { hit, one, root } from "../dom.js";

const GAP = 10;

/**
 * @param {import("../lab.js").Lab} lab
 * @returns {(onHeight: (height: number) => void) => void} reports the height now, and whenever it changes
 */
export function fitFrame(lab) {
  const holder = one("[data-region=why]");
  /** @type {HTMLElement | null} */
  let touched = null;
  /** @type {HTMLElement | null} */
  let asked = null;

  for (const type of ["click", "keydown"]) {
    addEventListener(type, (event) => touched = hit(event, ":is(main, .bar) [data-cell]"), { capture: true });
  }
  lab.on("acted", (action) => {
    if (action.do === "ask" && action.name) asked = touched;
  });
  lab.on("reply", () => {
    if (!asked?.isConnected || !one(".why")) return;
    const [number, drawing] = [asked, one(".figure-body")].map((each) => each.getBoundingClientRect());
    const clearsDrawing = drawing.bottom - number.bottom < Math.min(240, innerHeight / 3);
    const edge = clearsDrawing ? Math.max(drawing.bottom, number.bottom) : number.bottom;
    holder.style.top = `${edge + scrollY + GAP}px`;
    holder.dataset.side = number.left < innerWidth / 2 ? "left" : "right";
    // Not scrollIntoView, which would scroll the host's page too.
    const cover = Math.max(0, one(".bar").getBoundingClientRect().bottom);
    const hidden = holder.getBoundingClientRect().bottom - innerHeight;
    if (hidden > 0) scrollBy(0, Math.max(0, Math.min(hidden, number.top - cover - GAP)));
    asked = null;
  });

  return (onHeight) => {
    const parts = [document.body, holder];
    const report = () => {
      const height = Math.ceil(
        scrollY + Math.max(...parts.map((part) => part.getBoundingClientRect().bottom)),
      );
      if (root.clientWidth) onHeight(height); // a frame on a hidden slide has no layout
    };
    const observer = new ResizeObserver(report);
    for (const part of parts) observer.observe(part);
    lab.on("settled", report);
    report();
  };
}
