// Drag a weight with a mouse. A finger never drags one, so that scrolling cannot change the model.

import { hit, root } from "./dom.js";

const SLACK = 4; // pixels that a click may wander
const PIXELS_PER_TENTH = 5;

/** @param {import("./lab.js").Lab} lab */
export function dragWeights(lab) {
  document.addEventListener("pointerdown", (down) => {
    const cell = hit(down, "[data-weight]");
    if (!cell || down.pointerType !== "mouse" || down.button !== 0) return;
    const [address, start] = [cell.dataset.cell, Number(cell.dataset.weight)];
    const ended = new AbortController();
    const { signal } = ended;
    let sent = 0;

    addEventListener("pointermove", (move) => {
      const distance = move.clientX - down.clientX + down.clientY - move.clientY; // right or up is more
      if (Math.abs(distance) > SLACK) root.toggleAttribute("data-dragging", true);
      const tenths = Math.trunc(distance / PIXELS_PER_TENTH);
      if (tenths === sent) return;
      sent = tenths;
      const value = String(Number((start + tenths / 10).toPrecision(12)));
      lab.act({ do: "set-weight", name: address, value, gesture: `drag ${down.timeStamp}` });
    }, { signal });

    const end = () => {
      if (root.hasAttribute("data-dragging")) {
        addEventListener("click", (click) => click.stopPropagation(), { capture: true, signal });
      }
      root.removeAttribute("data-dragging");
      setTimeout(() => ended.abort()); // after the click that ends the drag
    };
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", end, { signal });
  });
}
