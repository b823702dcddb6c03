// The dialog of real models: those on offer or stored, a field for any Hub id, and the reader's own files.

import { all, hit, one, root, showParts } from "../dom.js";
import { modelIn } from "../link_fields.js";
import { listModels } from "./fetching.js";
import { HUB_ID, megabytes, titleOf } from "./names.js";
import { modelAmong } from "./own_files.js";
import { allStored, sizeOf } from "./store.js";

/**
 * @param {import("../lab.js").Lab} lab
 * @param {import("./bringer.js").Bringer} bringer
 * @returns {() => Promise<void>} opens it
 */
export function offerRealModels(lab, bringer) {
  const dialog = /** @type {HTMLDialogElement} */ (one("#models"));
  const field = /** @type {HTMLInputElement} */ (one("#hub-id"));

  /**
   * @param {{name: string, title: string, size: number, parameters: number}} model
   * @param {import("./store.js").Stored} [item]
   */
  function row({ name, title, size, parameters }, item) {
    const template = /** @type {HTMLTemplateElement} */ (one("template", dialog));
    const made = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
    const parts = [
      item?.kind ?? "offered",
      item && (item.isLasting ? "lasting" : "passing"),
      item?.kind === "model" && (name === modelIn(lab.shownLink) ? "in-use" : "usable"),
    ];
    /** @type {Record<string, string>} */
    const values = {
      title,
      name,
      size: megabytes(item ? sizeOf(item) : size),
      parameters: new Intl.NumberFormat(root.lang, { notation: "compact", compactDisplay: "long" }).format(
        parameters,
      ),
    };
    showParts(made, parts, values);
    one("[data-use]", made).onclick = one("[data-download]", made).onclick = () => use(name, item ? 0 : size);
    one("[data-remove]", made).onclick = () => item && bringer.remove(item).then(() => dialog.focus());
    return made;
  }

  async function list() {
    const items = await allStored();
    const models = (await listModels()).map((model) =>
      row(model, items.find(({ name, kind }) => name === model.name && kind === "model"))
    );
    const tokenizers = items.filter(({ kind }) => kind === "tokenizer").map((item) =>
      row({ ...item, title: titleOf(item.name), size: 0 }, item)
    );
    one("ul", dialog).replaceChildren(...models, ...tokenizers);
  }

  /**
   * @param {string} name
   * @param {number} allowance
   */
  function use(name, allowance) {
    dialog.close();
    bringer.use(name, allowance);
  }

  function lookUp() {
    const name = field.value.trim().replace(/^(https?:\/\/)?(huggingface|hf)\.co\/([^/]+\/[^/?#]+).*/, "$3");
    field.ariaInvalid = String(!HUB_ID.test(name));
    one("#hub-id-refusal").hidden = HUB_ID.test(name);
    if (HUB_ID.test(name)) use(name, 0);
  }

  one("#look-up").onclick = lookUp;
  field.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or it would also press the button that opened the dialog
    lookUp();
  };
  for (const picker of /** @type {HTMLInputElement[]} */ (all("[type=file]", dialog))) {
    picker.onchange = () => {
      const files = [...picker.files ?? []];
      picker.value = "";
      if (files.length) lab.dispatchEvent(new CustomEvent("model-files", { detail: modelAmong(files) }));
    };
  }
  document.addEventListener("click", (event) => {
    const picker = hit(event, "button[data-pick-model]")?.dataset.pickModel;
    if (picker) one(picker === "folder" ? "#model-folder" : "#model-files").click();
  });
  lab.on("model-files", async (own) => {
    dialog.close();
    bringer.useFiles(await own ?? { folder: "", files: {} });
  });
  bringer.addEventListener("change", () => dialog.open && list());
  return async () => {
    await list();
    dialog.showModal();
  };
}
