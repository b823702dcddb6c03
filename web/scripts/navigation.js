// Keep the state in the address and in every link, and move between pages without losing Python.

import { addressOf, linkTo, pageAt, pageLinkedBy, stateIn } from "./address.js";
import { arrive, showCurrentStage, skipToLesson } from "./arrival.js";
import { all, hit } from "./dom.js";
import { withText } from "./link_fields.js";
import { READER } from "./places.js";
import { recalled, remember, whenLeaving } from "./session.js";
import { runtime } from "./site.js";
import { showNotice } from "./status.js";
import { restoreTab, storeTab } from "./tab_memory.js";

const FIGURE_PIXELS = 800; // with the prose before it, a figure takes about this much of a page's height
const STORE_MS = 500; // after the last change, so that no key waits for it

/**
 * A line of work starts when a link is opened. Back and Forward within one line change only the page, so
 * that going back to look at something loses no edit.
 * @param {import("./lab.js").Lab} lab
 */
export function followLinks(lab) {
  let line = history.state?.line ?? (isReload() ? recalled("line") : null) ?? Math.random();
  let page = lab.page; // where the reader is going: Python may not have drawn it yet
  /** @type {Record<string, string>} the latest state of each line of work */
  const latest = recalled("lines") ?? {};
  lab.link = latest[line] ?? stateIn(location.hash);
  restoreTab(lab);
  let storing = 0;
  let isUntouched = lab.link === "" && !lab.waiting.length;

  /** The state, with any text that Python has not seen yet. */
  function state() {
    const typed = lab.waiting.findLast(({ action }) => action.do === "type-text")?.action.value;
    if (typed === undefined || lab.nextPlace !== READER) return isUntouched ? "" : lab.link;
    return withText(lab.link, typed);
  }

  function publish() {
    const now = latest[line] = state();
    remember("line", line);
    remember("lines", latest); // at once: a tab that crashes must not come back to an older state
    for (const link of all("a[href]")) {
      const target = pageLinkedBy(link);
      if (target) link.setAttribute("href", linkTo(target, now));
    }
    // A fragment that names a page spells the state out too, so that it starts like any other.
    const address = addressOf(page, now || (addressOf(page, "").includes("#") ? lab.link : ""));
    if (location.href !== address || history.state?.line !== line) {
      record("replaceState", { ...history.state, line }, address);
    }
  }

  function store() {
    remember("lines", { ...latest, [line]: state() });
    storeTab(lab, state());
  }

  /**
   * @param {string} target
   * @param {number} top
   */
  async function visit(target, top) {
    page = target;
    const figures = top ? undefined : Math.ceil(innerHeight / FIGURE_PIXELS); // the others can follow
    await lab.act({ do: "visit", value: target, figures });
    arrive(top);
  }

  if (pageAt(location) !== page) visit(pageAt(location), 0);
  lab.on("acted", (action) => {
    if (action.do === "visit") page = action.value ?? page;
    else if (!["refresh", "turn-to"].includes(action.do)) isUntouched = false;
    if (!lab.python) publish();
  });
  lab.on("held-back", publish);
  lab.on("settled", () => {
    page = lab.page;
    publish();
    clearTimeout(storing);
    storing = setTimeout(store, STORE_MS); // a tab that crashes gets no last word
  });
  whenLeaving(store);

  document.addEventListener("click", skipToLesson);
  document.addEventListener("click", (event) => {
    const link = hit(event, "a[href]");
    const target = link && pageLinkedBy(link);
    if (!target) return;
    publish();
    const isForBrowser = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (isForBrowser || !(lab.python || runtime.inline)) return;
    event.preventDefault();
    record("replaceState", { line, scroll: scrollY }, location.href);
    if (target !== page) record("pushState", { line }, addressOf(target, state()));
    visit(target, 0);
  });

  addEventListener("popstate", ({ state: entry }) => {
    const [target, linked, isMove] = [pageAt(location), stateIn(location.hash), pageAt(location) !== page];
    page = target;
    if (entry?.line !== line) {
      line = entry?.line ?? Math.random();
      lab.turnTo(READER);
      const opening = lab.act({ do: "open-link", value: latest[line] ?? linked });
      opening.then((reply) => reply?.refusal && showNotice(reply.refusal));
    }
    if (isMove) visit(target, entry?.scroll ?? 0);
  });
  publish();
  requestAnimationFrame(showCurrentStage); // measuring now would hold up the start of Python
}

/** Chromium drops the history's state if that is replaced while a reload is under way. */
function isReload() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return arrival?.type === "reload";
}

/**
 * @param {"pushState" | "replaceState"} how
 * @param {{line: number, scroll?: number}} entry
 * @param {string} address
 */
function record(how, entry, address) {
  try {
    history[how](entry, "", address);
  } catch {
    // Safari refuses after too many changes in a short time. The next change will catch up.
  }
}
