// Keep the state in the address and in every link, and move between pages without losing Python.

import { all, hit, one } from "./dom.js";
import { showNotice } from "./status.js";

const STORED = "tinylm tab";

/**
 * A line of work starts when a link is opened. Back and Forward within one line change only the page, so
 * that going back to look at something loses no edit.
 * @param {import("./lab.js").Lab} lab
 */
export function followLinks(lab) {
  let line = history.state?.line ?? Math.random();
  const latest = restore(lab, line);
  let isUntouched = lab.link === "" && !lab.waiting.length;

  /** The state, with any text that Python has not seen yet. */
  function fragment() {
    const typed = lab.waiting.findLast(({ action }) => action.do === "type-text")?.action.value;
    if (typed === undefined) return isUntouched ? "" : `#${lab.link}`;
    const fields = new URLSearchParams(lab.link);
    fields.delete("written");
    fields.set("text", typed.slice(-10_000));
    return `#${fields}`;
  }

  function publish() {
    const hash = fragment();
    latest[line] = hash.slice(1);
    for (const link of pageLinks()) link.setAttribute("href", `${pageOf(link)}.html${hash}`);
    if (location.hash === hash && history.state?.line === line) return;
    try {
      history.replaceState({ ...history.state, line }, "", location.pathname + location.search + hash);
    } catch {
      // Safari refuses after too many changes in a short time. The next change will catch up.
    }
  }

  lab.on("acted", (action) => {
    if (action.do !== "refresh" && action.do !== "visit") isUntouched = false;
    if (!lab.python) publish();
  });
  lab.on("settled", publish);
  addEventListener("pagehide", () => store(lab, line, { ...latest, [line]: fragment().slice(1) }));

  document.addEventListener("click", async (event) => {
    const link = /** @type {HTMLAnchorElement | null} */ (hit(event, "a[href]"));
    if (link?.matches(".skip")) {
      event.preventDefault();
      one("#main").focus();
    }
    if (!link || !pageLinks().includes(link)) return;
    publish();
    if (!lab.python || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    history.replaceState({ line, scroll: scrollY }, "");
    if (pageOf(link) !== lab.page) history.pushState({ line }, "", link.href);
    await lab.act({ do: "visit", value: pageOf(link) });
    arrive(0);
  });

  addEventListener("popstate", async ({ state }) => {
    const page = pageOf(location);
    if (state?.line !== line) {
      line = state?.line ?? Math.random();
      const opening = lab.act({ do: "open-link", value: latest[line] ?? location.hash.slice(1) });
      opening.then((reply) => reply?.refusal && showNotice(reply.refusal));
    }
    if (page === lab.page) return;
    await lab.act({ do: "visit", value: page });
    arrive(state?.scroll ?? 0);
  });
  publish();
  showCurrentStage();
}

function pageLinks() {
  const links = /** @type {HTMLAnchorElement[]} */ (all("a[href]"));
  return links.filter((link) => /^[\w-]+\.html(#|$)/.test(link.getAttribute("href") ?? ""));
}

/** @param {{pathname: string}} address */
function pageOf({ pathname }) {
  return pathname.split("/").at(-1)?.replace(/\.html$/, "") || "index";
}

/** @param {number} top */
function arrive(top) {
  one("#main").focus({ preventScroll: true });
  scrollTo(0, top);
  showCurrentStage();
}

function showCurrentStage() {
  const [strip, current] = [one(".stages"), one(".stages [aria-current]")];
  if (current) strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
}

/**
 * Keep for this tab what the address cannot hold: the undo history, and actions that Python has not seen.
 * @param {import("./lab.js").Lab} lab
 * @param {number} line
 * @param {Record<string, string>} latest
 */
function store(lab, line, latest) {
  const { past, future } = lab.history;
  const waiting = lab.waiting.map(({ action }) => action).filter((action) => action.do !== "visit");
  try {
    sessionStorage.setItem(STORED, JSON.stringify({ line, latest, past, future, waiting }));
  } catch {
    // Storage is blocked or full. The address still holds the state.
  }
}

/**
 * @param {import("./lab.js").Lab} lab
 * @param {number} line
 * @returns {Record<string, string>} the latest state of each line of work
 */
function restore(lab, line) {
  try {
    const stored = JSON.parse(sessionStorage.getItem(STORED) ?? "");
    lab.link = stored.latest[line] ?? lab.link;
    if (lab.link === stored.latest[stored.line]) {
      Object.assign(lab.history, { past: stored.past, future: stored.future }).show();
      for (const action of stored.waiting) lab.act(action);
    }
    return stored.latest;
  } catch {
    return {};
  }
}
