// The dialog that hands out the current state, as a link or as a file.

import { addressOf } from "./address.js";
import { all, hit, one, showParts } from "./dom.js";
import { isLocal } from "./embed/snippet.js";
import { openFiles } from "./opening.js";
import { READER } from "./places.js";
import { lookUp, save } from "./take_away.js";

/** @param {import("./lab.js").Lab} lab */
export function offerSharing(lab) {
  const dialog = /** @type {HTMLDialogElement} */ (one("#sharing"));
  const field = /** @type {HTMLInputElement} */ (one("#shared-link"));

  /** @param {"waiting" | "whole" | "pair" | "file"} way */
  function show(way) {
    showParts(dialog, [way]);
    one("#copy-link").classList.toggle("primary", way === "whole");
    one("#save-file").classList.toggle("primary", way !== "whole");
    tell("");
  }

  /** @param {string} outcome */
  function tell(outcome) {
    for (const words of all("[data-copy]", dialog)) words.hidden = words.dataset.copy !== outcome;
  }

  async function open() {
    show("waiting");
    dialog.showModal();
    lab.turnTo(READER);
    const ways = await lookUp(lab, "share", addressOf(lab.page, ""));
    if (!ways) return dialog.close();
    field.value = ways.link ? addressOf(lab.page, ways.link) : "";
    one("#save-file").onclick = () =>
      save(ways.file_name, new Blob([ways.file], { type: "application/json" }));
    show(!ways.link ? "file" : ways.needs_file ? "pair" : "whole");
    one(".primary", dialog).focus();
  }

  one("#copy-link").onclick = async () => {
    try {
      await navigator.clipboard.writeText(field.value);
      tell("done");
    } catch {
      // Plain HTTP has no clipboard, and a frame or the reader may forbid it.
      field.focus();
      field.select();
      tell("refused");
    }
  };
  field.onclick = () => field.select();
  one("#local-link").hidden = !isLocal(new URL(location.href));
  document.addEventListener("click", (event) => {
    if (hit(event, "[data-share]")) open();
    hit(event, ".sheet [data-dismiss]")?.closest("dialog")?.close();
  });
  openFiles(lab, () => dialog.close());
}
