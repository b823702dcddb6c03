// An HTML element's box as SVG: its background, shadows, borders and outline.

import { add, COLOUR, define, paint, rounded } from "./svg.js";

const STRIPE_GAP = 7;
const SIDES = ["top", "right", "bottom", "left"];

/**
 * @param {Element} out
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function drawBox(out, element, style) {
  for (const box of element.getClientRects()) {
    if (!box.width && !box.height) continue;
    drawBackground(out, box, style);
    drawShadows(out, box, style);
    drawBorders(out, box, style, style.borderCollapse === "collapse" && style.display.startsWith("table"));
    if (style.outlineStyle === "none") continue;
    const width = parseFloat(style.outlineWidth);
    const grown = parseFloat(style.outlineOffset) + width / 2;
    drawRing(out, box, style, grown, width, style.outlineColor, style.outlineStyle);
  }
}

/**
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @param {number} [grown] on every side
 */
export function rectangle({ x, y, width, height }, style, grown = 0) {
  const radius = Math.min(length(style.borderTopLeftRadius, width), width / 2, height / 2);
  const size = { width: Math.max(0, width + 2 * grown), height: Math.max(0, height + 2 * grown) };
  return { x: x - grown, y: y - grown, ...size, rx: radius > 0 && Math.max(0, radius + grown) };
}

/**
 * @param {string} text in pixels, or a percentage of `whole`
 * @param {number} whole
 */
function length(text, whole) {
  return parseFloat(text) * (text.endsWith("%") ? whole / 100 : 1);
}

/**
 * @param {Element} out
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 */
function drawBackground(out, box, style) {
  const fill = paint("fill", style.backgroundColor);
  const corners = style.clipPath.match(/^polygon\((.*)\)$/)?.[1].split(", ").map((pair) => pair.split(" "));
  if (fill && corners) {
    const points = corners.map(([x, y]) => [box.x + length(x, box.width), box.y + length(y, box.height)]);
    add(out, "polygon", { points: points.flat().map(rounded).join(" "), ...fill });
  } else if (fill) add(out, "rect", { ...rectangle(box, style), ...fill });

  const colours = style.backgroundImage.match(COLOUR) ?? [];
  if (style.backgroundImage.startsWith("repeating-linear-gradient")) {
    add(out, "path", { d: stripes(box), "stroke-width": 1.5, ...paint("stroke", colours[0] ?? "none") });
  } else if (style.backgroundImage.startsWith("linear-gradient(90deg")) {
    const gradient = define(out, "linearGradient");
    colours.forEach((colour, i) =>
      add(gradient, "stop", { offset: i / (colours.length - 1), ...paint("stop-color", colour) })
    );
    add(out, "rect", { ...rectangle(box, style), fill: `url(#${gradient.id})` });
  }
}

/** @param {DOMRect} box */
function stripes({ x, y, width, height }) {
  let path = "";
  for (let along = STRIPE_GAP / 2; along < width + height; along += STRIPE_GAP) {
    const [right, low] = [Math.min(along, width), Math.min(along, height)];
    path += `M${[x + right, y + along - right, x + along - low, y + low].map(rounded).join(" ")}`;
  }
  return path;
}

/**
 * Figures use shadows for two things: a ring, and a band along the bottom.
 * @param {Element} out
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 */
function drawShadows(out, box, style) {
  for (const shadow of style.boxShadow.split(/,(?![^(]*\))/)) {
    const colour = shadow.match(COLOUR)?.[0];
    if (!colour) continue;
    const [, down, , spread] = shadow.replace(colour, "").trim().split(" ").map(parseFloat);
    const isInside = shadow.includes("inset");
    if (spread) drawRing(out, box, style, (isInside ? -spread : spread) / 2, spread, colour, "solid");
    else if (isInside && down < 0) {
      const fill = paint("fill", colour);
      if (fill) {
        add(out, "rect", { x: box.x, y: box.bottom + down, width: box.width, height: -down, ...fill });
      }
    }
  }
}

/**
 * @param {Element} out
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @param {boolean} isCollapsed whether the borders straddle the box's edge, as some tables' do
 */
function drawBorders(out, box, style, isCollapsed) {
  const widths = SIDES.map((side) => parseFloat(style.getPropertyValue(`border-${side}-width`)));
  const colours = SIDES.map((side) => style.getPropertyValue(`border-${side}-color`));
  if (!widths.some(Boolean)) return;
  if (new Set(widths).size === 1 && new Set(colours).size === 1) {
    return drawRing(out, box, style, -widths[0] / 2, widths[0], colours[0], style.borderTopStyle);
  }
  /** @param {number} share of each border's width, inwards from the edge */
  const corners = (share) => {
    const [top, right, bottom, left] = widths.map((width) => width * (share - (isCollapsed ? 0.5 : 0)));
    const [x0, y0, x1, y1] = [box.left + left, box.top + top, box.right - right, box.bottom - bottom];
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]];
  };
  const [outer, inner] = [corners(0), corners(1)];
  for (const side of SIDES.keys()) {
    const fill = widths[side] && paint("fill", colours[side]);
    const points = [outer[side], outer[side + 1], inner[side + 1], inner[side]].flat().map(rounded).join(" ");
    if (fill) add(out, "polygon", { points, ...fill, "shape-rendering": "crispEdges" });
  }
}

/**
 * @param {Element} out
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @param {number} grown
 * @param {number} width
 * @param {string} colour
 * @param {string} kind such as "dashed"
 */
function drawRing(out, box, style, grown, width, colour, kind) {
  const line = { fill: "none", "stroke-width": width, "stroke-dasharray": kind === "dashed" && "3 3" };
  add(out, "rect", { ...rectangle(box, style, grown), ...line, ...paint("stroke", colour) });
}
