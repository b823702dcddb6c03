// HTML text as SVG text: one element for each line, where the browser put it.

import { add, paint, rounded } from "./svg.js";

/** @param {CSSStyleDeclaration} style */
export function fontOf(style) {
  return {
    "font-family": style.fontFamily.replaceAll('"', "'"),
    "font-size": parseFloat(style.fontSize),
    "font-weight": Number(style.fontWeight) >= 600 && "bold",
    "font-style": style.fontStyle === "italic" && "italic",
    "letter-spacing": parseFloat(style.letterSpacing) || undefined,
    "text-decoration": style.textDecorationLine !== "none" && style.textDecorationLine,
  };
}

/**
 * @param {Element} out
 * @param {Text} node
 * @param {CSSStyleDeclaration} style its parent's
 */
export function drawWords(out, node, style) {
  const isVertical = style.writingMode !== "horizontal-tb";
  // Typewriter faces differ in width from one computer to the next. Centring keeps a token inside its box.
  const isCentred = isVertical || (style.fontFamily.includes("monospace") && style.whiteSpace === "pre");
  for (const line of linesOf(node, isVertical)) {
    const box = line.getBoundingClientRect();
    const words = line.toString().replace(/[ \t\n]+/g, " ");
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    add(out, "text", {
      x: isCentred ? x : box.x,
      y: y + baselineBelowCentre(style),
      "text-anchor": isCentred && "middle",
      transform: isVertical && `rotate(90 ${rounded(x)} ${rounded(y)})`,
      ...fontOf(style),
      ...paint("fill", style.color),
    }, style.textTransform === "uppercase" ? words.toUpperCase() : words);
  }
}

/**
 * @param {Text} node
 * @param {boolean} isVertical
 * @returns {Range[]} without the space at either end
 */
function linesOf(node, isVertical) {
  const lines = [];
  let previous = null;
  for (const { 0: character, index } of node.data.matchAll(/\S\p{Mark}*/gu)) {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const box = [...range.getClientRects()].at(-1);
    if (!box) continue;
    if (!previous || (!isVertical && box.top > previous.top + previous.height / 2)) lines.push(range);
    else lines.at(-1)?.setEnd(node, range.endOffset);
    previous = box;
  }
  return lines;
}

/** @type {CanvasRenderingContext2D | undefined} */
let ruler;

/** @param {CSSStyleDeclaration} style */
function baselineBelowCentre(style) {
  ruler ??= /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  ruler.font = `${style.fontSize} ${style.fontFamily}`;
  const { fontBoundingBoxAscent, fontBoundingBoxDescent } = ruler.measureText("");
  return (fontBoundingBoxAscent - fontBoundingBoxDescent) / 2;
}
