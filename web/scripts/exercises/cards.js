// An open exercise: send what the student does in it to Python, and paint what comes back.

import { loadEditor } from "../code/panels.js";
import { all, hit, one } from "../dom.js";
import { paintInto } from "../paint.js";
import { showNotice } from "../status.js";
import { ask, isTrusted } from "./asking.js";
import { entry, record, student, watch } from "./progress.js";

const STEP = 0.1;
const OPEN = "[data-exercise][open]";

/**
 * @param {import("../lab.js").Lab} lab
 * @param {() => void} onPainted
 */
export function runCards(lab, onPainted) {
  /** @type {WeakMap<HTMLElement, import("../code/editor.js").Editor>} */
  const editors = new WeakMap();
  /** @type {WeakMap<HTMLElement, string>} the `work` that each card holds */
  const shown = new WeakMap();

  /**
   * @param {HTMLElement} host
   * @param {{answer: string, status: string}} changes which the card shows already
   */
  function keep(host, changes) {
    shown.set(host, work({ ...entry(idOf(host)), ...changes }));
    record(idOf(host), changes);
  }

  /** Another tab, id or hand-in has changed the answer. Typing on in the old one would overwrite it. */
  function catchUp() {
    for (const host of all(OPEN)) {
      if (shown.get(host) !== work(entry(idOf(host)))) draw(host, { afresh: true });
    }
  }

  /**
   * @param {HTMLElement} host
   * @param {{attempt?: () => string, afresh?: boolean, then?: () => void}} [how]
   */
  function draw(host, { attempt, afresh, then } = {}) {
    const [id, card] = [idOf(host), one(".exercise-card", host)];
    let sent = { student: "", entry: entry(id) };
    if (afresh) shown.set(host, work(sent.entry));
    ask(lab, () => {
      sent = { student: student(), entry: entry(id) };
      return { for: "card", id, ...sent, attempt: attempt?.() };
    }, async ({ answer: drawn, refusal }) => {
      if (refusal) return showNotice(refusal);
      const { html, status, answer } = drawn;
      const now = entry(id);
      if (student() !== sent.student) return draw(host, { afresh: true });
      // The student may have typed on meanwhile, and a status is about the answer that was sent.
      const isNews = now.answer === sent.entry.answer && (attempt || status !== now.status);
      if (isNews && status !== "unreadable") keep(host, { answer, status });
      if (afresh) card.replaceChildren();
      paintInto(card, html, false);
      onPainted();
      await layEditor(host);
      then?.();
    });
  }

  /** @param {HTMLElement} host */
  async function layEditor(host) {
    const place = one("[data-source]", host);
    if (!place) return;
    if (!editors.has(place)) {
      const makeEditor = await loadEditor().catch(() => null);
      if (!makeEditor) return showNotice(one("#stuck").dataset.noEditor ?? "");
      const listeners = {
        onInput: (/** @type {string} */ text) => revise(host, text),
        onRun: () => check(host),
      };
      editors.set(place, makeEditor(place, place.textContent ?? "", listeners));
    }
    editors.get(place)?.markLine(Number(one("[data-fault-line]", host)?.dataset.faultLine));
  }

  /**
   * Code that has changed is unchecked. It never runs until it is checked again.
   * @param {HTMLElement} host
   * @param {string} answer
   */
  function revise(host, answer) {
    const [id, start] = [idOf(host), one("[data-source]", host)?.textContent];
    if (answer === (entry(id).answer || start)) return;
    keep(host, { answer, status: "open" });
    one(".exercise-verdict.right", host)?.replaceChildren();
  }

  /**
   * @param {HTMLElement} host
   * @param {string} [guess]
   */
  function check(host, guess) {
    const field = /** @type {HTMLInputElement | null} */ (one("[data-answer]", host));
    const answer = guess ?? field?.value ?? editors.get(one("[data-source]", host))?.value() ?? "";
    if (!answer.trim()) return field?.focus();
    record(idOf(host), { tries: entry(idOf(host)).tries + 1 });
    one(".exercise-verdict", host).replaceChildren(); // so that the same words are announced again
    draw(host, { attempt: () => answer });
  }

  /**
   * @param {HTMLElement} host
   * @param {HTMLInputElement} field
   */
  function edit(host, field) {
    const change = `${field.dataset.field}=${field.value.replaceAll(";", ":")}`;
    const typed = field.value;
    // What was refused gives way to the weight that stands.
    const then = () => field.value === typed && (field.value = field.defaultValue);
    const edited = () => /** @type {HTMLInputElement[]} */ (all(".edited [data-field]", host));
    const before = () => edited().map((each) => `${each.dataset.field}=${each.defaultValue}`);
    draw(host, { attempt: () => [...before(), change].join(";"), then });
  }

  /**
   * @param {HTMLElement} host
   * @param {HTMLElement} button
   */
  function reset(host, button) {
    const [words, warning] = [button.textContent, button.dataset.confirm];
    if (warning && words !== warning && entry(idOf(host)).answer) {
      button.textContent = warning;
      return button.addEventListener("blur", () => button.textContent = words, { once: true });
    }
    draw(host, { attempt: () => "", afresh: true, then: () => one("[data-reset]", host).focus() });
  }

  document.addEventListener("toggle", ({ target }) => {
    if (target instanceof HTMLElement && target.matches(OPEN)) draw(target, { afresh: true });
  }, true);
  document.addEventListener("click", (event) => {
    const [host, button] = [hit(event, OPEN), hit(event, "button")];
    if (!host || !button || button.ariaDisabled === "true" || !isTrusted(lab)) return;
    if (button.matches("[data-check], [data-guess]")) check(host, button.dataset.guess);
    if (button.matches("[data-reset]")) reset(host, button);
    if (button.matches("[data-hint]")) {
      record(idOf(host), { hints: entry(idOf(host)).hints + 1 });
      draw(host);
    }
  });
  document.addEventListener("input", (event) => {
    const [host, field] = [hit(event, OPEN), event.target];
    if (!host || !(field instanceof HTMLTextAreaElement) || !field.matches("[data-answer]")) return;
    keep(host, { answer: field.value, status: field.value.trim() ? "written" : "open" });
  });
  document.addEventListener("change", (event) => {
    const [host, field] = [hit(event, OPEN), event.target];
    if (host && field instanceof HTMLInputElement && field.dataset.field) edit(host, field);
  });
  document.addEventListener("keydown", (event) => {
    const [host, field] = [hit(event, OPEN), event.target];
    if (!host || !(field instanceof HTMLInputElement) || event.isComposing) return;
    if (event.key === "Enter" && field.matches("[data-answer]")) check(host);
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction || !field.dataset.field || isNaN(Number(field.value))) return;
    event.preventDefault();
    field.value = String(Number((Number(field.value) + direction * (event.shiftKey ? 1 : STEP)).toFixed(6)));
    edit(host, field);
  });

  watch(catchUp);
  catchUp(); // with any that were opened before this script ran
}

/**
 * What a card must be drawn afresh for.
 * @param {import("./progress.js").Entry} entry
 */
function work({ answer, beforeId }) {
  return JSON.stringify([beforeId ? "" : student(), answer]);
}

/** @param {HTMLElement} host */
export function idOf(host) {
  return host.dataset.exercise ?? "";
}
