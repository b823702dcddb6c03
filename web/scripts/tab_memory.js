// Keep for this tab what the address cannot hold: the undo history, and actions that Python has not seen.

import { runsCode } from "./code/actions.js";
import { recalled, remember } from "./session.js";

/**
 * @param {import("./lab.js").Lab} lab
 * @param {string} link the state that all this belongs to
 */
export function storeTab(lab, link) {
  const { past, future } = lab.history;
  const actions = lab.waiting.map(({ action }) => action.do === "visit" ? { do: "turn-to" } : action)
    .filter((action) => !runsCode(action));
  const turn = { do: "turn-to", name: lab.place.name, value: lab.place.original };
  const waiting = actions.length && turn.name ? [turn, ...actions] : actions;
  remember("tab", { link, past, future, waiting, setAside: lab.setAside });
}

/** @param {import("./lab.js").Lab} lab */
export function restoreTab(lab) {
  const stored = recalled("tab");
  lab.setAside = stored?.setAside ?? "";
  if (stored?.link !== lab.link) return;
  Object.assign(lab.history, { past: stored.past, future: stored.future }).show();
  for (const action of stored.waiting) lab.act(action);
}
