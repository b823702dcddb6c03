// The dialog behind each figure's "Embed" button.

import { all, hit, one, root } from "./dom.js";
import { PARTS } from "./embed/options.js";
import { drawPreview } from "./embed/preview.js";
import { embedAddress, isLocal, siteFrom, snippet } from "./embed/snippet.js";
import { runtime } from "./site.js";

const SPARE = 24; // pixels, for a caption that gains a line
const TALLEST = 900; // beyond this a frame scrolls

/** @param {import("./lab.js").Lab} lab */
export function offerEmbeds(lab) {
  document.addEventListener("click", (event) => {
    const figure = hit(event, "[data-embed]")?.closest("figure");
    if (figure) openDialog(lab, figure);
  });
}

/**
 * @param {import("./lab.js").Lab} lab
 * @param {HTMLElement} figure
 */
function openDialog(lab, figure) {
  const template = /** @type {HTMLTemplateElement} */ (one("#embed-dialog"));
  const dialog =
    /** @type {HTMLDialogElement} */ (document.importNode(one("dialog", template.content), true));
  const code = /** @type {HTMLTextAreaElement} */ (one("textarea", dialog));
  const preview = /** @type {HTMLIFrameElement} */ (one("iframe", dialog));
  const footer = /** @type {HTMLTemplateElement} */ (one("template", dialog)).content;
  /** @param {string} selector */
  const field = (selector) => /** @type {HTMLInputElement} */ (one(selector, dialog));
  const name = figure.dataset.figure ?? "";
  const examples = JSON.parse(template.dataset.examples ?? "");
  const here = new URL(".", location.href);

  function chosenOptions() {
    /** @param {string} choice */
    const chosen = (choice) => field(`[name=${choice}]:checked`).value;
    /** @param {string} use */
    const parts = (use) => Object.keys(PARTS).filter((part) => chosen(part) === use).join(",");
    const options = Object.entries({ hide: parts("hide"), lock: parts("lock"), theme: chosen("theme") });
    return new URLSearchParams(options.filter(([, value]) => value));
  }

  function update() {
    const options = chosenOptions();
    // With no state in its link, an embed is finished without Python.
    const link = lab.shownLink === examples[name] ? "" : lab.shownLink;
    const typed = field("[name=site]").value.trim();
    const site = siteFrom(typed);
    field("[name=site]").ariaInvalid = String(typed !== "" && !site);
    const height = Math.min(
      TALLEST,
      Math.ceil((drawPreview(preview, figure, footer, options) + SPARE) / 10) * 10,
    );
    const title = `${one(".figure-title", figure).textContent?.trim()} · tinylm`;
    const address = embedAddress(site ?? here, name, options, link);
    const html = snippet(address, title, height, field("[name=script]").checked);
    one(".embed-actions a", dialog).setAttribute("href", embedAddress(here, name, options, link).href);
    one("[data-too-long]", dialog).hidden = link.length <= Number(template.dataset.longest);
    if (code.value === html) return;
    code.value = html;
    showCopied(null);
  }

  /** @param {boolean | null} outcome */
  function showCopied(outcome) {
    for (const words of all("[data-copied]", dialog)) words.hidden = words.dataset.copied !== String(outcome);
  }

  async function copy() {
    try {
      await navigator.clipboard.writeText(code.value);
      showCopied(true);
    } catch {
      code.focus();
      code.select();
      showCopied(document.execCommand("copy")); // plain HTTP has no other clipboard
    }
  }

  const closed = new AbortController();
  lab.addEventListener("settled", update, { signal: closed.signal });
  addEventListener("resize", update, { signal: closed.signal });
  preview.srcdoc = `<!doctype html><html lang="${root.lang}">`;
  preview.onload = async () => {
    update();
    await preview.contentDocument?.fonts.ready;
    if (dialog.open) update();
  };
  dialog.addEventListener("input", update);
  dialog.addEventListener("keydown", (event) => event.stopPropagation()); // the page's keys would change its state
  dialog.addEventListener("click", (event) => {
    if (hit(event, "[data-copy]")) copy();
    else if (hit(event, ".close")) dialog.close();
  });
  dialog.addEventListener("close", () => {
    closed.abort();
    dialog.remove();
    one("[data-embed]", figure).focus();
  });
  one(".embed-local", dialog).hidden = !isLocal(here) && !runtime.inline;
  one(".embed-actions a", dialog).hidden = Boolean(runtime.inline); // the one-file site has no embeds beside it
  document.body.append(dialog);
  dialog.showModal();
  update();
}
