// Light up, wherever they stand on the page, the number that "why?" explains and its operands.

import { all, hit, one, root } from "./dom.js";

/** @param {import("./lab.js").Lab} lab */
export function lightOperands(lab) {
  /** @type {string | undefined} */
  let pointedAt;

  function relight() {
    for (const cell of all("[data-lit]")) cell.removeAttribute("data-lit");
    for (const operand of all(".why [data-lights]")) light(operand.dataset.lights, "operand");
    light(one(".why")?.dataset.asked, "asked");
    light(pointedAt, "asked");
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
 * @param {string | undefined} address
 * @param {string} role
 */
function light(address, role) {
  if (address) { for (const cell of all(`[data-cell="${CSS.escape(address)}"]`)) cell.dataset.lit = role; }
}
