// What the panel asks before a model is fetched.

import { FROM_FILES, isRounded, megabytes, offerOf, titleOf, TRAINED } from "./names.js";
import { stored } from "./store.js";

export const UNSEEN_BYTES = 50e6; // what one click allows of a model whose size only the Hub knows

/**
 * @param {import("./bringer.js").Asked} asked
 * @param {number | undefined} size
 * @param {string} fallback the model that the reader may have instead
 * @returns {Promise<import("./panel.js").View>}
 */
export async function questionAbout({ name, action }, size, fallback) {
  const offer = offerOf(name);
  const own = FROM_FILES.test(name) ? "files" : TRAINED.test(name) && "trained";
  const source = offer?.files ? "site" : own || (size ? "hub" : "unseen");
  return {
    parts: [
      await stored(name) ? "stored" : source,
      action ? "aside" : "waiting",
      isRounded(offer) ? "rounded" : "",
    ],
    values: {
      title: offer?.title ?? name.replace(/~.*/, ""),
      size: megabytes(size ?? UNSEEN_BYTES),
      fallback: titleOf(fallback),
    },
  };
}
