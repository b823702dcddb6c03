// The dialog that shows all of a student's progress, and makes and reads hand-ins.

import { hit, one } from "../dom.js";
import { paintInto } from "../paint.js";
import { site } from "../site.js";
import { save } from "../take_away.js";
import { ask } from "./asking.js";
import {
  adopt,
  confirmStudent,
  entries,
  entry,
  isStudentFixed,
  score,
  setStudent,
  student,
  watch,
} from "./progress.js";

const MOST_READ = 2_000_000; // bytes: enough for Python to see that a file is too large

/** @param {string} id */
function isSettled(id) {
  const { answer, status } = entry(id);
  return answer !== "" && (status === "right" || site.exercises[id].kind === "guess");
}

/**
 * @param {import("../lab.js").Lab} lab
 * @param {() => void} onPainted
 */
export function offerOverview(lab, onPainted) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "exercise-overview" });
  dialog.setAttribute("aria-labelledby", "exercise-overview-title");
  const ids = Object.keys(site.exercises);
  /** @type {string | undefined} the exercise to open once its page is here; "" for the list */
  let goal;

  /** @param {string} [words] */
  function refuse(words = "") {
    one("[data-refusal]", dialog).textContent = words;
    return words !== "";
  }

  /** @param {() => void} [then] */
  function draw(then) {
    const statuses = () => Object.fromEntries(ids.map((id) => [id, entry(id).status]));
    ask(
      lab,
      () => ({ for: "overview", student: student(), statuses: statuses(), score: score() }),
      ({ answer }) => {
        paintInto(dialog, answer, false);
        onPainted();
        then?.();
      },
    );
  }

  /** @param {string | undefined} form */
  function handIn(form) {
    const all = () => Object.fromEntries(ids.filter((id) => id in entries()).map((id) => [id, entry(id)]));
    ask(lab, () => ({ for: "hand-in", student: student(), entries: all() }), ({ answer, refusal }) => {
      if (refuse(refusal)) return one("[data-student]", dialog).focus();
      confirmStudent();
      if (form === "file") return save(answer.name, new Blob([answer.file], { type: "application/json" }));
      const field = /** @type {HTMLTextAreaElement} */ (one("[data-code]", dialog));
      Object.assign(field, { value: answer.code, hidden: false }).focus();
      field.select();
    });
  }

  /** @param {Blob} handedIn */
  async function resume(handedIn) {
    const bytes = new Uint8Array(await handedIn.slice(0, MOST_READ).arrayBuffer());
    const own = () => ({ for: "resume", student: isStudentFixed() ? student() : "" });
    ask(lab, own, ({ answer, refusal }) => {
      if (refuse(refusal)) return;
      if (!isStudentFixed()) setStudent(answer.student, answer.entries);
      const known = ids.filter((id) => id in answer.entries && !isSettled(id));
      adopt(Object.fromEntries(known.map((id) => [id, { ...entry(id), ...answer.entries[id] }])));
    }, bytes);
  }

  document.addEventListener("click", (event) => {
    if (!hit(event, "[data-exercise-overview]")) return;
    if (!dialog.open) document.body.appendChild(dialog).replaceChildren();
    draw(() => dialog.open || dialog.showModal());
  });
  dialog.addEventListener("click", (event) => {
    const [button, link] = [hit(event, "[data-hand-in]"), hit(event, "[data-to-exercises]")];
    if (button) handIn(button.dataset.handIn);
    goal = link?.dataset.toExercises;
    if (link || hit(event, "[data-close]")) dialog.close();
  });
  dialog.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.matches("[data-resume]")) return;
    const field = /** @type {HTMLInputElement} */ (target);
    if (field.value) resume(field.files?.[0] ?? new Blob([field.value]));
    if (field.files) field.value = "";
  });
  watch(() => {
    if (!dialog.open) return;
    one("[data-code]", dialog).hidden = true; // it is out of date
    draw();
  });
  lab.on("settled", () => {
    const [list, id] = [one("[data-exercises]"), goal];
    goal = undefined;
    const host = id === undefined ? null : one(`[data-exercise="${CSS.escape(id)}"]`) ?? list;
    if (!host) return;
    for (const folded of [host.closest("[data-exercises]"), host]) folded?.toggleAttribute("open", true);
    setTimeout(() => {
      one("summary", host).focus({ preventScroll: true });
      host.scrollIntoView();
    });
  });
}
