import { askWhy, closeWhy, focusCell } from "./controls.js";
import { all, hit, one } from "./dom.js";
import { CELL_GROUP } from "./paint.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {import("./lab.js").Lab} lab */
export function handleKeys(lab) {
  document.addEventListener("keydown", (event) => {
    const cell = hit(event, "[data-cell]");
    const letter = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
    if ((letter === "z" || letter === "y") && !hit(event, "[type=text]")) {
      event.preventDefault();
      lab.act({ do: letter === "y" || event.shiftKey ? "redo" : "undo" });
    } else if (event.key === "Escape") {
      one("#refusal").hidden = true;
      if (one(".why")) closeWhy(lab);
    } else if (cell && event.key in ARROWS && !event.altKey) {
      event.preventDefault();
      moveFrom(cell, ARROWS[event.key]);
    } else if (cell && event.key === "Enter" && !cell.dataset.weight) {
      askWhy(lab, cell, true);
    } else if (cell && event.key === " " && cell.closest("tr[data-action]")) {
      event.preventDefault();
      cell.closest("tr")?.click();
    }
  });
}

/**
 * Move the focus, and the group's one tab stop, to the nearest number in a direction.
 * @param {HTMLElement} cell
 * @param {[number, number]} direction
 */
function moveFrom(cell, [right, down]) {
  const cells = all("[data-cell]", cell.closest(CELL_GROUP) ?? document);
  const from = centre(cell);
  /** @param {HTMLElement} other */
  const distance = (other) => {
    const { x, y } = centre(other);
    const ahead = (x - from.x) * right + (y - from.y) * down;
    const aside = Math.abs((x - from.x) * down + (y - from.y) * right);
    return ahead > 8 && other.checkVisibility() ? ahead + 5 * aside : Infinity;
  };
  const distances = cells.map(distance);
  const nearest = Math.min(...distances);
  if (nearest === Infinity) return;
  const next = cells[distances.indexOf(nearest)];
  for (const other of cells) if (other.tabIndex === 0) other.tabIndex = -1;
  next.tabIndex = 0;
  focusCell(next);
}

/** @param {Element} element */
function centre(element) {
  const box = element.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}
