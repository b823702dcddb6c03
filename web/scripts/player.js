// Play: ask for one more token, again and again, until the reader pauses or does something else.

import { hit, root } from "./dom.js";
import { showNotice } from "./status.js";

const BEAT_MS = 450;

/** @param {import("./lab.js").Lab} lab */
export function playOnRequest(lab) {
  let run = 0;

  function pause() {
    run += 1;
    root.removeAttribute("data-playing");
  }

  async function play() {
    const mine = run;
    root.toggleAttribute("data-playing", true);
    while (run === mine) {
      const reply = await lab.act({ do: "write", gesture: `play ${mine}` });
      if (reply?.refusal) showNotice(reply.refusal);
      if (!reply?.changed && run === mine) pause();
      await new Promise((resolve) => setTimeout(resolve, BEAT_MS));
    }
  }

  lab.on("acted", (action) => {
    const letsItPlay = action.gesture?.startsWith("play") || ["set-sampling", "change"].includes(action.do);
    if (!letsItPlay && action.do !== "refresh") pause();
  });
  document.addEventListener("click", (event) => {
    if (hit(event, "[data-play]")) root.hasAttribute("data-playing") ? pause() : play();
  });
}
