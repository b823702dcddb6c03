// A still of the embed, made from this page's own bar and figure. It also tells how tall the embed will be.

import { all, one } from "../dom.js";
import { applyOptions } from "./options.js";

const WIDTH = 690; // a usual column of text

/**
 * @param {HTMLIFrameElement} frame
 * @param {HTMLElement} figure
 * @param {DocumentFragment} footer
 * @param {URLSearchParams} options
 * @returns {number} the height, in pixels
 */
export function drawPreview(frame, figure, footer, options) {
  const page = frame.contentDocument;
  // In a sandbox, even a page's own blank frame is out of reach.
  if (!page?.body) return figure.offsetHeight + one(".bar").offsetHeight + 60;
  const main = Object.assign(page.createElement("main"), { className: "prose" });
  main.append(figure.cloneNode(true));
  page.documentElement.className = "embed";
  page.documentElement.toggleAttribute("data-ready", true);
  if (!page.querySelector("style")) {
    page.head.append(...all("head style").map((style) => style.cloneNode(true)));
  }
  page.body.replaceChildren(one(".bar").cloneNode(true), main, footer.cloneNode(true));
  one(".messages", page).remove();
  applyOptions(page, options);

  frame.style.width = `${WIDTH}px`;
  frame.style.height = "2000px"; // so that no scroll bar narrows it
  const height = page.body.offsetHeight;
  frame.style.height = `${height}px`;
  const room = /** @type {HTMLElement} */ (frame.parentElement);
  const fitting = Math.max(0.3, (room.clientHeight - 24) / height);
  frame.style.scale = String(Math.min((room.clientWidth - 24) / WIDTH, fitting));
  return height;
}
