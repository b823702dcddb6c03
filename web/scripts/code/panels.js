// Lay an editor over each listing that is opened, and send what it holds to Python.

import { all, hit, one } from "../dom.js";
import { recalled, remember, whenLeaving } from "../session.js";
import { site } from "../site.js";
import { showNotice } from "../status.js";
import { lookUp, save } from "../take_away.js";

/** @import { Editor, MakeEditor } from "./editor.js" */

/** @param {import("../lab.js").Lab} lab */
export function offerEditors(lab) {
  /** @type {WeakMap<HTMLElement, {editor: Editor, source: string}>} */
  const editors = new WeakMap();
  /** @type {Record<string, {of: string, text: string}>} what was typed over each source, by function */
  const drafts = recalled("drafts") ?? {};

  /** @param {HTMLElement} host */
  function run(host) {
    const { run: action = "", name } = one("[data-run]", host.parentElement ?? host).dataset;
    const value = editors.get(host)?.editor.value() ?? sourceIn(host);
    lab.act({ do: action, name, value }).then((reply) => reply?.refusal && showNotice(reply.refusal));
  }

  async function update() {
    const open = () => all("details[open] [data-editable]");
    if (!open().length) return;
    const makeEditor = await loadEditor().catch(() => null);
    if (!makeEditor) return showNotice(one("#stuck").dataset.noEditor ?? "");
    for (const host of open()) {
      const [name, source] = [host.dataset.editable ?? "", sourceIn(host)];
      let laid = editors.get(host);
      if (!laid) {
        const editor = makeEditor(host, drafts[name]?.of === source ? drafts[name].text : source, {
          onInput: (text) => drafts[name] = { of: sourceIn(host), text },
          onRun: () => run(host),
        });
        editors.set(host, laid = { editor, source });
        lab.call("prepare-for-code", name).catch(() => {}); // the first run then has nothing to wait for
      }
      // Python tidies what it is sent, which is no reason to disturb the reader's typing.
      if (laid.source !== source && lastRun.get(name) !== source.trimEnd()) laid.editor.replace(source);
      if (laid.source !== source) lastRun.delete(name);
      laid.source = source;
      drafts[name] = { of: source, text: laid.editor.value() };
      laid.editor.markLine(Number(host.dataset.line));
    }
  }

  /** @type {Map<string, string>} */
  const lastRun = new Map();
  lab.on(
    "sending",
    ({ do: action, name, value }) => action.startsWith("run-") && lastRun.set(name, value.trimEnd()),
  );
  lab.on("painted", update);
  document.addEventListener("toggle", update, true);
  document.addEventListener("click", async (event) => {
    const host = hit(event, ".function")?.querySelector("[data-editable]");
    if (!(host instanceof HTMLElement)) return;
    if (hit(event, "[data-run]")) run(host);
    if (hit(event, "[data-restore]")) editors.get(host)?.editor.replace(sourceIn(host));
    if (hit(event, "[data-notebook]")) {
      const notebook = await lookUp(lab, "notebook", editors.get(host)?.editor.value() ?? sourceIn(host));
      if (notebook) save("tinylm.ipynb", new Blob([notebook], { type: "application/x-ipynb+json" }));
    }
  });
  whenLeaving(() => remember("drafts", drafts));
}

/** @param {HTMLElement} host */
function sourceIn(host) {
  return host.textContent?.trimEnd() ?? "";
}

/** @type {Promise<MakeEditor> | undefined} */
let loading;

/** The editor is a script of its own, which leaves its function here. The one-file site has run it already. */
export function loadEditor() {
  const left = () => /** @type {{tinylmEditor?: MakeEditor}} */ (globalThis).tinylmEditor;
  return loading ??= new Promise((resolve, reject) => {
    const ready = left();
    if (typeof ready === "function") return resolve(ready);
    document.head.append(Object.assign(document.createElement("script"), {
      src: site.editor,
      onload: () => resolve(/** @type {MakeEditor} */ (left())),
      onerror() {
        loading = undefined;
        reject(new Error(site.editor));
      },
    }));
  });
}
