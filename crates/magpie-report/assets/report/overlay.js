// What is drawn over the target: the draw's wireframe, and a ring around the picked pixel.

/** @import {Layout} from "../shared/paint.js" */
/** @import {Outline} from "./geometry.js" */

const DRAWN_COLOR = "#ffe14d";
const DROPPED_COLOR = "#ff5c8a";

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
 * @param {number | null} picked
 * @returns {void}
 */
export function drawOverlay(canvas, layout, outlines, picked) {
  const scale = (canvas.clientWidth * devicePixelRatio) / layout.width;
  Object.assign(canvas, { width: layout.width * scale, height: layout.height * scale });
  const context = canvas.getContext("2d");
  if (!context) return;
  /** @type {(corner: [number, number]) => [number, number]} */
  const place = ([x, y]) => (layout.isTurned ? [y * scale, (layout.height - x) * scale] : [x * scale, y * scale]);
  context.lineWidth = devicePixelRatio;
  for (const isDrawn of [false, true]) {
    const alike = outlines.filter((outline) => outline.isDrawn === isDrawn);
    context.strokeStyle = isDrawn ? DRAWN_COLOR : DROPPED_COLOR;
    context.stroke(pathOf(alike, place));
  }
  if (picked === null) return;
  const [x, y] = layout.placeOf(picked).map((side) => (side + 0.5) * scale);
  context.lineWidth = 2 * devicePixelRatio;
  for (const [ring, color] of ["white", "black"].entries()) {
    context.strokeStyle = color;
    context.beginPath();
    context.arc(x, y, scale + (4 + 2 * ring) * devicePixelRatio, 0, 2 * Math.PI);
    context.stroke();
  }
}
