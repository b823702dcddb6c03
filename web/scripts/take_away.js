// Getting something out of the lab, and onto the reader's disk.

import { showNotice } from "./status.js";

const KEEP_MS = 60_000; // a browser may ask where to save before it reads the file

/**
 * Ask Python for something about the state, once it has caught up with all that the reader has done.
 * @param {import("./lab.js").Lab} lab
 * @param {"share" | "csv" | "notebook"} wanted
 * @param {string} value
 * @returns {Promise<any>} nothing if Python refused or failed, in which case the reader has been told why
 */
export async function lookUp(lab, wanted, value) {
  const reply = await lab.act({ do: "refresh", query: { for: wanted, value } });
  if (reply?.refusal) showNotice(reply.refusal);
  return reply?.answer;
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function save(name, contents) {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
