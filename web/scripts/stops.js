// A grid, a row of tokens or the numbers of a sentence share one tab stop. The arrow keys move it.

import { all, hit } from "./dom.js";

const GROUP = "table, ol, dl, figcaption, p, .sentence, .tokens, figure";
// On a slide the arrow keys go on, even after a click on a token.
const BUTTON = ":is(.grid, .tokens, .sentence) button:enabled:not(.slide *)";
const PLAIN_CELL = ".grid > tbody > tr > td:not([data-cell], :has([data-cell], button, input))";
const STOP = `[data-cell], ${PLAIN_CELL}, ${BUTTON}`;
const CHOSEN = "[aria-pressed=true], [aria-current]";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The roles are given here because, without this script, nothing would keep their promise.
 * @param {ParentNode} parent
 */
export function addTabStops(parent) {
  for (const [group, stops] of groupsIn(parent)) {
    if (group?.matches(".grid")) group.role = "grid";
    else if (group?.matches(".tokens[role]")) group.role = "toolbar";
    group?.toggleAttribute("data-arrows", true);
    for (const stop of stops) {
      if (stop.localName === "button") stop.tabIndex = -1;
      else if (stop.localName !== "td") stop.role = "button";
    }
    const first = stops.find((stop) => stop.localName !== "button") ?? stops[0];
    (stops.find((stop) => stop.matches(CHOSEN)) ?? first).tabIndex = 0;
  }
}

/** @param {import("./lab.js").Lab} lab */
export function moveTabStops(lab) {
  addTabStops(document.body);
  document.addEventListener("focusin", followFocus);
  lab.on("painted", followFocus);
  document.addEventListener("keydown", (event) => {
    const stop = hit(event, STOP);
    if (stop !== event.target || !stop || event.altKey || event.metaKey) return;
    if (!(event.key in ARROWS || event.key === "Home" || event.key === "End")) return;
    event.preventDefault();
    const row = event.ctrlKey || !stop.closest(".grid") ? null : stop.closest("tr");
    const others = fellows(stop).filter((other) => other.checkVisibility());
    const end = () => others.filter((other) => !row || row.contains(other)).at(event.key === "Home" ? 0 : -1);
    const next = event.key in ARROWS ? nearest(stop, others, ARROWS[event.key]) : end();
    if (next) focusCell(next);
  });
}

/**
 * @param {HTMLElement} cell
 * @param {boolean} [preventScroll]
 */
export function focusCell(cell, preventScroll = false) {
  if (!cell.hasAttribute("tabindex")) cell.tabIndex = -1;
  cell.focus({ preventScroll });
}

/** @param {ParentNode} parent */
function groupsIn(parent) {
  /** @type {Map<Element | null, HTMLElement[]>} */
  const groups = new Map();
  for (const stop of all(STOP, parent)) {
    const group = stop.closest(GROUP);
    if (!groups.get(group)?.push(stop)) groups.set(group, [stop]);
  }
  return groups;
}

/** @param {Element} stop */
function fellows(stop) {
  const group = stop.closest(GROUP);
  return groupsIn(group ?? document).get(group) ?? [];
}

function followFocus() {
  const focused = document.activeElement;
  if (!focused?.matches(STOP)) return;
  for (const stop of fellows(focused)) {
    if (stop === focused || stop.tabIndex === 0) stop.tabIndex = stop === focused ? 0 : -1;
  }
}

/**
 * @param {HTMLElement} stop
 * @param {HTMLElement[]} others
 * @param {[number, number]} direction
 */
function nearest(stop, others, [right, down]) {
  // Left and right follow the order of reading: a line may wrap, and a heading may lie over scrolled cells.
  if (right) {
    const forward = getComputedStyle(stop).direction === "rtl" ? -right : right;
    const next = others[others.indexOf(stop) + forward];
    return stop.closest(".grid") && next?.closest("tr") !== stop.closest("tr") ? undefined : next;
  }
  const from = centre(stop);
  const distances = others.map(centre).map(({ x, y }) => {
    const ahead = (y - from.y) * down;
    return ahead > 8 ? ahead + 5 * Math.abs(x - from.x) : Infinity;
  });
  const least = Math.min(...distances);
  return least === Infinity ? undefined : others[distances.indexOf(least)];
}

/** @param {Element} element */
function centre(element) {
  const box = element.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}
