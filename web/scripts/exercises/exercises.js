// Exercises on a page: their marks, the student's id, and the cover over figures that would give one away.

import { all, hit, one, root } from "../dom.js";
import { modelIn } from "../link_fields.js";
import { runtime, site } from "../site.js";
import { idOf, runCards } from "./cards.js";
import { offerOverview } from "./overview.js";
import { entry, isKept, isStudentFixed, setStudent, student, watch } from "./progress.js";

/** @param {import("../lab.js").Lab} lab */
export function offerExercises(lab) {
  if (!Object.keys(site.exercises).length) return;
  let text = "";

  function showProgress() {
    for (const host of all("[data-exercise]")) {
      one(".exercise-mark", host).dataset.status = entry(idOf(host)).status;
    }
    for (const list of all("[data-exercises]")) {
      const done = all("summary > :is([data-status=right], [data-status=written])", list);
      one("[data-done]", list).textContent = String(done.length);
    }
    for (const field of /** @type {HTMLInputElement[]} */ (all("[data-student]"))) {
      if (field !== document.activeElement) field.value = student();
      field.readOnly = isStudentFixed();
    }
    for (const warning of all("[data-unkept]")) warning.hidden = isKept();
    for (const link of all("[data-worksheet]")) link.hidden = Boolean(runtime.inline);
    cover();
  }

  /** The page's own figures hold the answer when the reader's model and text are the exercise's. */
  function cover() {
    const model = modelIn(lab.shownLink);
    const plain = (words = "") => words.toLowerCase().replace(/\s+/g, "");
    const given = all("[data-secret-text]").filter((question) =>
      !question.closest("details:not([open])") && question.dataset.secretModel === model &&
      plain(question.dataset.secretText) === plain(text)
    );
    for (const host of all("[data-exercise]")) {
      host.toggleAttribute("data-covers", given.some((question) => host.contains(question)));
    }
    root.toggleAttribute("data-covered", given.length > 0);
  }

  runCards(lab, showProgress);
  offerOverview(lab, showProgress);
  watch(showProgress);
  lab.on("reply", (reply) => {
    text = reply.text;
    if (!reply.whole) return cover();
    showProgress();
    lab.addEventListener("settled", showProgress, { once: true }); // by when the rest of the page is drawn
  });
  document.addEventListener("toggle", cover, true);
  document.addEventListener("change", (event) => {
    const field = /** @type {HTMLInputElement | null} */ (hit(event, "[data-student]"));
    if (field) setStudent(field.value);
  });
  showProgress();
}
