// The pixels that each draw's fragments fell on, and what became of them there.

/** @import {Frame} from "./data.js" */
import { NumberReader } from "../shared/blobs.js";

/**
 * @typedef {{text: string, paints: boolean}} Fate
 * @typedef {{step: number, fate: Fate}} Touch
 */

/** @type {Fate[]} By the numbers that src/replay/coverage.rs gives them. */
const FATES = [
  { text: "replaced the colour", paints: true },
  { text: "blended with the colour", paints: true },
  { text: "passed, and left the colour as it was", paints: false },
  { text: "rejected by the scissor test", paints: false },
  { text: "rejected by the early depth test", paints: false },
  { text: "rejected by the alpha test", paints: false },
  { text: "rejected by the stencil test", paints: false },
  { text: "rejected by the depth test", paints: false },
];

/**
 * @param {Frame} frame
 * @param {number} step
 * @returns {Generator<{start: number, end: number, fate: Fate}>} The draw's runs of pixels, in order.
 */
function* runsOf({ coverage, draws }, step) {
  const reader = new NumberReader(coverage.subarray(...draws[step].coverage));
  for (let end = 0; !reader.isDone; ) {
    const start = end + reader.unsigned();
    end = start + reader.unsigned();
    yield { start, end, fate: FATES[reader.unsigned()] };
  }
}

/**
 * @param {Frame} frame
 * @param {number} step
 * @param {number} pixel
 * @returns {Fate | null}
 */
export function fateAt(frame, step, pixel) {
  for (const { start, end, fate } of runsOf(frame, step)) {
    if (pixel < end) return pixel >= start ? fate : null;
  }
  return null;
}

/**
 * @param {Frame} frame
 * @param {number} target
 * @param {number} pixel
 * @returns {Touch[]} Every draw of the frame that has a fragment there. Targets that share a colour buffer count as one.
 */
export function touchesOf(frame, target, pixel) {
  const own = frame.targets[target];
  return frame.draws.flatMap((draw, step) => {
    const { color, width } = frame.targets[draw.target];
    const isSame = draw.target === target || (color !== null && color === own.color && width === own.width);
    const fate = isSame ? fateAt(frame, step, pixel) : null;
    return fate ? [{ step, fate }] : [];
  });
}

/**
 * @param {Frame} frame
 * @param {number} step
 * @returns {Uint8Array} 1 for each pixel of the target that the draw paints.
 */
export function paintedBy(frame, step) {
  const { width, height } = frame.targets[frame.draws[step].target];
  const mask = new Uint8Array(width * height);
  for (const { start, end, fate } of runsOf(frame, step)) mask.fill(Number(fate.paints), start, end);
  return mask;
}
