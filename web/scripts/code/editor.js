// The code editor, loaded on first use. It lives in a shadow root, where repainting the page cannot touch it.

import { createEditor } from "prism-code-editor";
import { defaultKeymap, editHistory, editorCommands, setIgnoreTab } from "prism-code-editor/commands";
import "prism-code-editor/languages/python";
import "prism-code-editor/prism/languages/python";

/**
 * @typedef {object} Editor
 * @property {() => string} value
 * @property {(text: string) => void} replace
 * @property {(line: number) => void} markLine as the one at fault; NaN for none
 *
 * @typedef {typeof makeEditor} MakeEditor
 */

// The builder puts the text of styles/editor.css in place of this.
const styles = /** @type {{EDITOR_STYLES?: string}} */ (globalThis).EDITOR_STYLES;

/**
 * @param {HTMLElement} host
 * @param {string} value
 * @param {{onInput: (text: string) => void, onRun: () => void}} listeners
 * @returns {Editor}
 */
function makeEditor(host, value, { onInput, onRun }) {
  const shadow = host.attachShadow({ mode: "open" });
  shadow.append(Object.assign(document.createElement("style"), { textContent: styles }));
  const editor = createEditor(
    shadow,
    { language: "python", value, tabSize: 4 },
    editorCommands({ ...defaultKeymap, "mod+enter": () => (onRun(), true) }),
    editHistory(),
  );
  editor.textarea.ariaLabel = host.dataset.label ?? "";
  editor.on("update", (text) => {
    markLine(NaN);
    onInput(text);
  });
  // Tab indents once the reader is editing. Passing through, or after Escape, it moves on.
  editor.textarea.addEventListener("focus", () => setIgnoreTab(true));
  editor.textarea.addEventListener("click", () => setIgnoreTab(false));
  shadow.addEventListener("keydown", (event) => {
    const { key } = /** @type {KeyboardEvent} */ (event);
    if (key !== "Tab" && key !== "Shift") setIgnoreTab(key === "Escape");
  }, true);
  shadow.addEventListener("keydown", (event) => event.stopPropagation()); // or the page would undo as well

  /** @param {number} line */
  function markLine(line) {
    for (const [i, element] of [...editor.lines].entries()) {
      element.classList.toggle("at-fault", i > 0 && i === line);
    }
  }

  return {
    value: () => editor.value,
    replace: (text) => text === editor.value || editor.setOptions({ value: text }),
    markLine,
  };
}

Object.assign(globalThis, { tinylmEditor: makeEditor });
