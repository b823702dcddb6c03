import { askWhy, closeWhy } from "./controls.js";
import { hit, one } from "./dom.js";

// What is typed in these is no step of the lab's, so undoing there must not take back something else.
const OWN_UNDO = "[type=text], [type=search]:not([data-action=type-text]), textarea:not(#text)";

/** @param {import("./lab.js").Lab} lab */
export function handleKeys(lab) {
  document.addEventListener("keydown", (event) => {
    const letter = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
    if ((letter === "z" || letter === "y") && !hit(event, OWN_UNDO)) {
      event.preventDefault();
      lab.act({ do: letter === "y" || event.shiftKey ? "redo" : "undo" });
    } else if (event.key === "Escape") {
      one("#refusal").hidden = true;
      if (one(".why")) closeWhy(lab);
    } else if ((event.key === "Enter" || event.key === " ") && !hit(event, "button, input")) {
      press(lab, event);
    }
  });
}

/**
 * Enter and Space do what a click does. In a row that can be selected, Space selects it.
 * @param {import("./lab.js").Lab} lab
 * @param {KeyboardEvent} event
 */
function press(lab, event) {
  const [number, chooser] = [hit(event, "[data-cell]"), hit(event, ":is(td, tr)[data-action]")];
  if (!number && !chooser) return;
  event.preventDefault();
  if (chooser && (!number || event.key === " ")) chooser.click();
  else if (number && !number.dataset.weight) askWhy(lab, number, true);
  else if (event.key === " ") number?.click(); // editor.js has Enter on a weight
}
