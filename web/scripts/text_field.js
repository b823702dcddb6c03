import { one } from "./dom.js";
import { fieldsOf, textIn } from "./link_fields.js";
import { gestureOf } from "./undo.js";

/** @param {import("./lab.js").Lab} lab */
export function followTextField(lab) {
  const field = /** @type {HTMLTextAreaElement} */ (one("#text"));
  const send = () => lab.act({ do: "type-text", value: field.value, gesture: gestureOf("text") });
  let isComposing = false;

  /** @param {string} text shown from its end, which is where the prediction follows on */
  function show(text) {
    field.value = text;
    field.scrollTo(field.scrollWidth, field.scrollHeight);
  }

  const linked = textIn(lab.link);
  if (field.value !== field.defaultValue) send(); // typed before this script arrived
  else if (linked !== undefined) show(linked);

  // Only Python can spell the tokens that the model wrote, and typing over half the text would drop them.
  if (fieldsOf(lab.link).has("written") && !field.readOnly && !lab.waiting.length) {
    field.readOnly = true;
    lab.addEventListener("reply", () => field.readOnly = false, { once: true });
  }

  field.addEventListener("input", send);
  field.addEventListener("compositionstart", () => isComposing = true);
  field.addEventListener("compositionend", () => isComposing = false);
  lab.on("reply", ({ text }) => {
    const isAhead = isComposing || lab.waiting.some(({ action }) => action.do === "type-text");
    if (!isAhead && field.value !== text) show(text);
  });
}
