// The embed's end of the messages to and from the page around it. See docs/embedding.md.

import { all, one, root } from "../dom.js";

/**
 * @param {import("../lab.js").Lab} lab
 * @param {(link: string) => Promise<string | undefined>} open
 */
export function talkToHost(lab, open) {
  if (parent === self) return;
  /** @type {string | undefined} the origin that asked to hear of changes */
  let listener;
  let reported = "";
  let height = 0;

  function reportHeight() {
    const needed = Math.ceil(document.body.getBoundingClientRect().height);
    if (needed === height || !root.clientWidth) return; // a frame on a hidden slide has no layout
    height = needed;
    parent.postMessage({ type: "tinylm:size", height }, "*");
    parent.postMessage({ subject: "lti.frameResize", height }, "*");
  }

  function reportState() {
    if (!listener || lab.link === reported || root.hasAttribute("data-behind")) return;
    reported = lab.link;
    const next = all("#next [data-token]").map((item) => (
      { id: Number(item.dataset.token), token: one("button", item).textContent, p: Number(item.dataset.p) }
    ));
    const text = /** @type {HTMLTextAreaElement} */ (one("#text")).value;
    parent.postMessage({ type: "tinylm:state", state: lab.link, text, next }, listener);
  }

  addEventListener("message", async ({ source, origin, data }) => {
    if (source !== parent) return;
    const sender = origin === "null" ? "*" : origin;
    if (data?.type === "tinylm:hello") {
      parent.postMessage({ type: "tinylm:ready" }, "*");
      height = 0;
      reportHeight();
    } else if (data?.type === "tinylm:theme") {
      root.dataset.hostTheme = String(data.theme);
    } else if (data?.type === "tinylm:listen") {
      [listener, reported] = [sender, ""];
      one("#overheard").hidden = false;
      if (root.dataset.state !== "busy") reportState();
    } else if (data?.type === "tinylm:set" && typeof data.state === "string") {
      const message = await open(data.state);
      if (message) parent.postMessage({ type: "tinylm:refused", message }, sender);
    }
  });
  lab.on("settled", reportState);
  parent.postMessage({ type: "tinylm:ready" }, "*");
  new ResizeObserver(reportHeight).observe(document.body);
  // A browser does not run observers in a frame that is off screen.
  lab.on("settled", reportHeight);
  reportHeight();
}
