// Light up, wherever they stand on the page, the number that "why?" explains and its operands.

import { all, hit, one, root } from "./dom.js";
import { placeOf } from "./places.js";

/** @param {import("./lab.js").Lab} lab */
export function lightOperands(lab) {
  /** @type {string | undefined} */
  let pointedAt;

  function relight() {
    for (const cell of all("[data-lit]")) cell.removeAttribute("data-lit");
    for (const operand of all(".why [data-lights]")) light(lab, operand.dataset.lights, "operand");
    light(lab, one(".why")?.dataset.asked, "asked");
    light(lab, pointedAt, "asked");
  }

  lab.on("painted", () => {
    pointedAt = undefined;
    root.toggleAttribute("data-asking", Boolean(one(".why"))); // as `body:has()`, this slowed every key
    relight();
  });
  document.addEventListener("pointerover", (event) => {
    const address = hit(event, "[data-lights]")?.dataset.lights;
    if (address === pointedAt) return;
    pointedAt = address;
    relight();
  });
}

/**
 * @param {import("./lab.js").Lab} lab
 * @param {string | undefined} address
 * @param {string} role
 */
function light(lab, address, role) {
  for (const cell of address ? all(`[data-cell="${CSS.escape(address)}"]`) : []) {
    if (!cell.closest("#opening, #main") || placeOf(cell) === lab.place.name) cell.dataset.lit = role;
  }
}
