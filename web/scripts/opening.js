// Take a file from the picker or a drop to Python, and ask for one when a link is waiting for it.

import { hit, one } from "./dom.js";
import { modelAmong, modelDropped } from "./models/own_files.js";
import { READER } from "./places.js";
import { showNotice } from "./status.js";

/**
 * @param {import("./lab.js").Lab} lab
 * @param {() => void} onChosen
 */
export function openFiles(lab, onChosen) {
  const picker = /** @type {HTMLInputElement} */ (one("#file-picker"));
  const asking = /** @type {HTMLDialogElement} */ (one("#file-needed"));
  const hint = one("#drop-hint");
  let isNeeded = false;

  /** @param {string} words */
  function refuse(words) {
    if (asking.open) one(".refusal", asking).textContent = words;
    else showNotice(words);
  }

  /** @param {File[]} files */
  async function open(files) {
    onChosen();
    // One byte over the limit is enough for Python to refuse it.
    const start = files.length === 1 && files[0].slice(0, Number(picker.dataset.mostBytes) + 1);
    const value = start ? await base64(start) : null;
    if (value === null) return refuse(picker.dataset.unreadable ?? "");
    one("#notice").hidden = true;
    lab.turnTo(READER);
    const reply = await lab.act({ do: "open-file", value });
    if (reply?.refusal) refuse(reply.refusal);
  }

  /** @param {ReturnType<typeof modelDropped>} detail */
  function openModel(detail) {
    onChosen();
    lab.dispatchEvent(new CustomEvent("model-files", { detail }));
  }

  picker.onchange = () => {
    const files = [...picker.files ?? []];
    const model = modelAmong(files);
    if (model) openModel(model);
    else if (files.length) open(files);
    picker.value = "";
  };
  document.addEventListener("click", (event) => hit(event, "[data-pick-file]") && picker.click());

  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    hint.hidden = false;
  });
  addEventListener("dragleave", (event) => hint.hidden ||= !event.relatedTarget);
  addEventListener("drop", (event) => {
    hint.hidden = true;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const model = modelDropped(event.dataTransfer);
    if (model) openModel(model);
    else open([...event.dataTransfer.files]);
  });

  lab.on("reply", ({ needs }) => {
    isNeeded = Boolean(needs);
    if (!needs) return asking.close();
    one("#notice").hidden = true; // the dialog says the same
    one("code", asking).textContent = needs;
    if (!asking.open) asking.showModal();
  });
  asking.onclose = () => {
    one(".refusal", asking).textContent = "";
    if (isNeeded) lab.act({ do: "do-without-file" });
  };
}

/**
 * @param {Blob} blob
 * @returns {Promise<string | null>} null if it cannot be read, as a folder cannot
 */
function base64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => resolve(null);
    reader.readAsDataURL(blob);
  });
}
