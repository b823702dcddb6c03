// Step through a lecture with keys or a clicker, and size each slide to the screen.

import { addressOf } from "./address.js";
import { all, hit, one, root } from "./dom.js";
import { READER } from "./places.js";

/** @type {Record<string, string>} */
const STEPS = { ArrowRight: "on", PageDown: "on", " ": "on", ArrowLeft: "back", PageUp: "back" };
const SIZES = [1.5, 1.35, 1.2, 1.1, 1, 0.92, 0.85, 0.78, 0.72, 0.66, 0.6]; // below these, it scrolls
const WORTH_MOVING = 1.15; // how much larger a figure must get, for the words to move to its side

/** @param {import("./lab.js").Lab} lab */
export function presentLectures(lab) {
  let stepping = Promise.resolve();
  /** @type {string | undefined} */
  let fitted;

  /** Each press waits for the slide before it, so that quick presses all count. @param {string} step */
  function take(step) {
    stepping = stepping.then(async () => {
      const { action, name, value } = one(`.slide [data-step=${step}]`)?.dataset ?? {};
      if (action) await lab.act({ do: action, name, value });
    });
  }

  function leave() {
    if (document.fullscreenElement) document.exitFullscreen();
    lab.turnTo(READER);
    lab.act({ do: "open-link", value: lab.setAside });
  }

  document.addEventListener("click", (event) => {
    const step = hit(event, "[data-step]")?.dataset.step;
    const start = hit(event, "[data-present]")?.dataset.present;
    if (start) {
      lab.setAside = lab.link;
      location.assign(addressOf(lab.page, start)); // as a link, so that Back too leads to the teacher's work
    }
    if (step === "leave") leave();
    else if (step === "full" && document.fullscreenElement) document.exitFullscreen();
    else if (step === "full" || (start && hit(event, ".lecture"))) {
      root.requestFullscreen?.().catch(() => {}); // where it is forbidden, the window will do
    }
  });
  document.addEventListener("keydown", (event) => {
    if (!one(".slide") || event.altKey || event.ctrlKey || event.metaKey) return;
    if (
      event.key === "Escape" && !one(".why, :popover-open") && !hit(event, "textarea, input, select, dialog")
    ) leave();
    const ownKeys = event.key === " " ? "button, summary, td" : "[data-cell], td, .map";
    // A clicker sends Page Up and Page Down, which work even while a field has the focus.
    const isTaken = !event.key.startsWith("Page") &&
      hit(event, `textarea, input, select, dialog, ${ownKeys}`);
    if (!(event.key in STEPS) || isTaken) return;
    event.preventDefault();
    take(STEPS[event.key]);
  });
  // A slider that keeps the focus would keep the arrow keys too.
  document.addEventListener("pointerup", (event) => hit(event, ".slide [type=range]")?.blur());
  lab.on("painted", () => {
    const slide = one(".slide")?.dataset.slide;
    root.toggleAttribute("data-presenting", slide !== undefined);
    root.toggleAttribute("data-veiled", Boolean(one(".slide.veiled")));
    if (slide === fitted) return slide && shrink();
    fitted = slide;
    fit();
    if (!document.activeElement?.closest(".slide > nav")) one("#main").focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  addEventListener("resize", () => fitted && fit());
}

/** Make the figure as large as fits, under its words or, if it is tall, beside them. */
function fit() {
  root.removeAttribute("data-beside");
  root.style.removeProperty("--fit");
  if (!one(".slide") || innerWidth < innerHeight) return;
  const under = largestThatFits();
  root.toggleAttribute("data-beside", true);
  if (largestThatFits() > WORTH_MOVING * under) return;
  root.removeAttribute("data-beside");
  largestThatFits();
}

/** A figure may grow as it is used. It never swells again, which would move it under the pointer. */
function shrink() {
  const size = Number(root.style.getPropertyValue("--fit"));
  if (size > 1) largestThatFits(SIZES.filter((each) => 1 <= each && each <= size));
}

function largestThatFits(sizes = SIZES) {
  return sizes.find((size) => {
    root.style.setProperty("--fit", String(size));
    const isClipped = all(".slide .scroller").some((part) => part.scrollWidth > part.clientWidth + 1);
    return root.scrollHeight <= innerHeight && root.scrollWidth <= innerWidth && !isClipped;
  }) ?? 0;
}
