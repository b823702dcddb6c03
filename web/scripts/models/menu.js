// The bar's menu of models. The shell fills it, since only the shell knows what is stored.

import { all, one } from "../dom.js";
import { modelIn } from "../link_fields.js";
import { site } from "../site.js";
import { listModels } from "./fetching.js";
import { isReal, isRounded, titleOf, TRAINED } from "./names.js";

/**
 * @param {import("../lab.js").Lab} lab
 * @param {import("./bringer.js").Bringer} bringer
 * @param {() => void} onMore
 */
export function runMenu(lab, bringer, onMore) {
  const menu = /** @type {HTMLSelectElement} */ (one(".model-menu select"));
  /** @type {Awaited<ReturnType<typeof listModels>>} */
  let listed = [];

  /** @param {string} name */
  function optionFor(name) {
    const group = all("optgroup", menu)[isReal(name) ? 1 : 0];
    return [...menu.options].find(({ value }) => value === name) ??
      group.appendChild(new Option(titleOf(name), name));
  }

  function show() {
    const inUse = modelIn(lab.shownLink);
    const chosen = lab.waiting.findLast(({ action }) => action.do === "use-model")?.action.value;
    const isKnown = isReal(inUse) || site.models.builtIn.includes(inUse) || TRAINED.test(inUse);
    const shown = chosen ?? bringer.asked?.name ?? (isKnown ? inUse : site.models.builtIn[0]);
    for (const { name, title, has_model } of listed) {
      if (site.models.unlisted.includes(name) && name !== shown) continue;
      const option = optionFor(name);
      const label = has_model || name === shown ? title : option.dataset.withSize ?? title;
      if (option.text !== label) option.text = label;
    }
    if (menu.value !== shown) menu.value = optionFor(shown).value;
    one("#rounded").hidden = !isRounded(listed.find(({ name }) => name === inUse));
  }

  async function update() {
    listed = await listModels();
    show();
  }

  menu.addEventListener("change", (event) => {
    if (menu.value) return;
    event.stopPropagation();
    show();
    onMore();
  });
  one("#rounded").onclick = onMore;
  lab.on("settled", show);
  bringer.addEventListener("change", update);
  show(); // storage may be slow to answer
  update();
}
