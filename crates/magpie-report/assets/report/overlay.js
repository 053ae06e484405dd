// What lies over a picture: the draw's wireframe, and a ring around the picked pixel.

/** @import {Layout} from "../shared/paint.js" */
/** @import {Outline} from "./geometry.js" */
import { make } from "../shared/dom.js";

const DRAWN_COLOR = "#ffe14d";
const DROPPED_COLOR = "#ff5c8a";
/** A zoomed picture could otherwise ask for a canvas of hundreds of megabytes. */
const LONGEST_SIDE = 4096;
/** With more triangles than this, lines of full width would hide the picture. */
const FINE_MESH = 500;

/**
 * @param {Outline[]} outlines
 * @param {(corner: [number, number]) => [number, number]} place
 * @returns {Path2D}
 */
function pathOf(outlines, place) {
  const path = new Path2D();
  for (const { corners } of outlines) {
    // `closePath` takes time in proportion to the whole path in some browsers.
    path.moveTo(...place(corners[corners.length - 1]));
    for (const corner of corners) path.lineTo(...place(corner));
  }
  return path;
}

/**
 * @param {HTMLCanvasElement} canvas It lies over the picture, and has the display's resolution so that lines stay thin.
 * @param {Layout} layout
 * @param {Outline[]} outlines
 * @returns {void}
 */
export function drawWireframe(canvas, layout, outlines) {
  const sharpest = (canvas.clientWidth * devicePixelRatio) / layout.width;
  const scale = Math.min(sharpest, LONGEST_SIDE / Math.max(layout.width, layout.height));
  Object.assign(canvas, { width: layout.width * scale, height: layout.height * scale });
  const context = canvas.getContext("2d");
  if (!context) return;
  /** @type {(corner: [number, number]) => [number, number]} */
  const place = ([x, y]) => (layout.isTurned ? [y * scale, (layout.height - x) * scale] : [x * scale, y * scale]);
  context.lineWidth = devicePixelRatio * (outlines.length > FINE_MESH ? 0.4 : 1);
  for (const isDrawn of [false, true]) {
    const alike = outlines.filter((outline) => outline.isDrawn === isDrawn);
    context.strokeStyle = isDrawn ? DRAWN_COLOR : DROPPED_COLOR;
    context.stroke(pathOf(alike, place));
  }
}

/**
 * @param {Element} sheet The element that a picture fills.
 * @param {Layout} layout
 * @param {number | undefined} pixel Nothing takes the ring away.
 * @returns {void}
 */
export function ringPixel(sheet, layout, pixel) {
  sheet.querySelector(".ring")?.remove();
  if (pixel === undefined || pixel >= layout.width * layout.height) return;
  const [[x, y], ring] = [layout.placeOf(pixel), make("span", { className: "ring" })];
  ring.style.left = `${(100 * (x + 0.5)) / layout.width}%`;
  ring.style.top = `${(100 * (y + 0.5)) / layout.height}%`;
  sheet.append(ring);
}
