// Which code the reader has agreed to in this tab, what is closed to anyone else's, and the Stop button.

import { all, one } from "../dom.js";
import { recalled, remember } from "../session.js";
import { showNotice } from "../status.js";
import { runsCode } from "./actions.js";

const PATIENCE_MS = 1500;
const MOST_REMEMBERED = 60;

/** @param {import("../lab.js").Lab} lab */
export function superviseCode(lab) {
  /** @type {string[][]} */
  let own = recalled("agreed code") ?? [];
  let isAwaiting = false;

  /** @param {string[][]} pairs each a name and its source */
  function agreeTo(pairs) {
    own = pairs.slice(-MOST_REMEMBERED);
    remember("agreed code", own);
  }

  lab.suppliers.agreed = () => lab.call("agreed-before", JSON.stringify(own));
  lab.on("sending", (action) => {
    // Decided before the code runs: from then on, the worker's word counts for nothing.
    if (isAwaiting && runsCode(action)) lab.mayStore = false;
  });
  lab.on("painted", () => lab.mayStore || unlinkOutsiders());
  lab.on("reply", ({ code }) => {
    isAwaiting = code.isAwaiting;
    const fresh = code.agreed.filter((/** @type {string[]} */ pair) =>
      !own.some((old) => `${old}` === `${pair}`)
    );
    if (fresh.length && lab.mayStore) agreeTo([...own, ...fresh]);
  });
  let wasExercise = false; // whose code is no part of the state, so that the reader's own is not to blame
  lab.on("exercise-failed", () => wasExercise = true);
  lab.on("settled", () => wasExercise = false);
  lab.on("lost", (error) => {
    // The action that was cut short must not be tried again with the code that may have caused it.
    if (runsCode(lab.waiting[0]?.action)) lab.waiting.shift()?.done(null);
    else if (!wasExercise) agreeTo([]);
    wasExercise = false;
    if (error.name !== "AbortError") return;
    one("#retry").click();
    showNotice(one("#stuck").dataset.stopped ?? "");
  });

  let timer = 0;
  lab.on("waiting", (isWaiting) => {
    clearTimeout(timer);
    one("#stuck").hidden = true;
    if (isWaiting) timer = setTimeout(() => one("#stuck").hidden = false, PATIENCE_MS);
  });
  one("#stop").onclick = () => lab.python?.stop();
}

/** A link that the worker drew could carry the reader's text elsewhere. Those to the site's pages stay. */
function unlinkOutsiders() {
  for (const link of all(":is([data-region], #opening, #main) :is(a, area, use, math, math *)")) {
    link.removeAttribute("xlink:href");
    if (!/^(\.\.\/)?([\w-]+\.html)?(#|$)/.test(link.getAttribute("href") ?? "")) link.removeAttribute("href");
  }
}
