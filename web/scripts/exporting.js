// Save a figure as a picture, or its numbers as CSV.

import { all, hit } from "./dom.js";
import { pictureOf } from "./picture/picture.js";
import { lookUp, save } from "./take_away.js";

const PNG_SCALE = 3;
const MOST_PIXELS = 16_000_000; // the largest canvas that iOS allows
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not read a CSV as UTF-8

/** @param {import("./lab.js").Lab} lab */
export function offerExports(lab) {
  document.addEventListener("click", async (event) => {
    for (const menu of all(".figure-tools [open]")) {
      if (menu !== hit(event, "details")) menu.removeAttribute("open");
    }
    const format = hit(event, "[data-export]")?.dataset.export;
    const figure = hit(event, "[data-figure]");
    if (!format || !figure) return;
    const name = figure.dataset.figure ?? "";
    const contents = format === "csv" ? await csv(lab, name) : await image(figure, format);
    if (contents) save(`tinylm-${name}.${format}`, contents);
  });
}

/**
 * @param {import("./lab.js").Lab} lab
 * @param {string} figure
 */
async function csv(lab, figure) {
  const text = await lookUp(lab, "csv", figure);
  return text && new Blob([BYTE_ORDER_MARK, text], { type: "text/csv" });
}

/**
 * @param {HTMLElement} figure
 * @param {string} format
 * @returns {Promise<Blob | null>}
 */
async function image(figure, format) {
  const svg = new XMLSerializer().serializeToString(pictureOf(figure));
  if (format === "svg") return new Blob([svg], { type: "image/svg+xml" });
  const drawn = new Image();
  drawn.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await drawn.decode();
  const scale = Math.min(PNG_SCALE, Math.sqrt(MOST_PIXELS / (drawn.width * drawn.height)));
  const [width, height] = [drawn.width, drawn.height].map((side) => Math.floor(side * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(drawn, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}
