// An embed's links lead to the full site, in a new tab and in the same state.

import { all, hit, one } from "../dom.js";
import { showNotice } from "../status.js";

/** @param {import("../lab.js").Lab} lab */
export function linkOut(lab) {
  function update() {
    for (const link of /** @type {HTMLAnchorElement[]} */ (all('a[href^="../"]'))) {
      link.setAttribute("href", `${link.getAttribute("href")?.split("#")[0]}#${lab.link}`);
      link.target = "_blank";
    }
  }

  lab.on("painted", update);
  update();
  // A sandbox may forbid new tabs, and only `open` tells that it did.
  document.addEventListener("click", (event) => {
    const link = /** @type {HTMLAnchorElement | null} */ (hit(event, "a[target]"));
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (open(link.href)) return;
    showNotice(`${one(".embed-footer").dataset.noTab} ${link.href}`);
    const words = one("#notice p").firstChild ?? link;
    const end = words.textContent?.length ?? 0;
    getSelection()?.setBaseAndExtent(words, end - link.href.length, words, end);
  });
}
