// In a SCORM package, tell the launch page around this one what the student does. See docs/publishing.md.

import { pageLinkedBy } from "./address.js";
import { hit } from "./dom.js";
import * as progress from "./exercises/progress.js";

/** @returns {import("./scorm/attempt.js").Attempt | undefined} */
function attemptAround() {
  try {
    return Reflect.get(parent, "tinylmAttempt");
  } catch {
    return undefined; // another site's frame
  }
}

/** @param {import("./lab.js").Lab} lab */
export function reportToLms(lab) {
  const attempt = attemptAround();
  if (!attempt) return;
  if (attempt.student) progress.fixStudent(attempt.student);
  progress.adopt(attempt.resume(progress.entries()));
  progress.keptElsewhere();
  const report = () => attempt.report(lab.page, progress.entries(), progress.score());
  progress.watch(report);
  lab.on("settled", report);
  report();
  document.addEventListener("click", leaveInNewTab, true);
}

/**
 * A link that leads away would take the course's place in the frame, where most sites refuse to appear.
 * @param {Event} event
 */
function leaveInNewTab(event) {
  const link = hit(event, 'a[href]:not([href^="#"], [download])');
  if (link && !pageLinkedBy(link)) link.setAttribute("target", "_blank");
}
