// Served as embed/host.js, for the page around the embeds: it fits their height and passes on its colours.

const frames = () => [...document.querySelectorAll("iframe")].filter(({ src }) => src.includes("embed/"));

/**
 * Light text means a dark page, however the page sets its theme. Mixing gives "oklab(lightness a b)".
 * @param {HTMLIFrameElement} frame
 */
function sendTheme(frame) {
  const style = getComputedStyle(frame);
  frame.style.caretColor = `color-mix(in oklab, ${style.color}, ${style.color})`;
  const theme = parseFloat(style.caretColor.slice("oklab(".length)) > 0.65 ? "dark" : "light";
  frame.contentWindow?.postMessage({ type: "tinylm:theme", theme }, "*");
}

addEventListener("message", ({ source, data }) => {
  const frame = frames().find((each) => each.contentWindow === source);
  if (frame && data?.type === "tinylm:ready") sendTheme(frame);
  if (frame && data?.type === "tinylm:size") {
    frame.style.height = `${data.height + frame.offsetHeight - frame.clientHeight}px`;
    frame.style.boxSizing = "border-box";
  }
});

const sendThemes = () => frames().forEach(sendTheme);
const observer = new MutationObserver(sendThemes);
const watchPage = () => {
  for (const part of [document.documentElement, document.body]) observer.observe(part, { attributes: true });
};
if (document.body) watchPage();
else addEventListener("DOMContentLoaded", watchPage);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", sendThemes);
document.addEventListener("load", sendThemes, true); // a late style sheet
addEventListener("transitionend", (event) => event.propertyName === "color" && sendThemes());
for (const frame of frames()) frame.contentWindow?.postMessage({ type: "tinylm:hello" }, "*");
