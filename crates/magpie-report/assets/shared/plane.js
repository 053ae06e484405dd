// Rebuilds pictures from patches, whose form src/patch.rs gives.

import { NumberReader, readBytes, unfoldSign } from "./blobs.js";

/**
 * @typedef {"color" | "depth"} Content A pixel is 0xRRGGBBAA, or a stencil value above 24 bits of depth.
 * @typedef {{width: number, height: number, content: Content, blob: number}} StoredPicture
 * @typedef {(errors: number, left: number, above: number, corner: number) => number} Restorer
 */

/**
 * @param {number} left
 * @param {number} above
 * @param {number} corner
 * @returns {number} The slope's next value, kept between the two neighbours.
 */
function guessChannel(left, above, corner) {
  return Math.max(Math.min(left, above), Math.min(Math.max(left, above), left + above - corner));
}

/** @type {Restorer} */
function restoreColor(errors, left, above, corner) {
  const green = (errors >>> 16) & 0xff;
  let color = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const guess = guessChannel((left >>> shift) & 0xff, (above >>> shift) & 0xff, (corner >>> shift) & 0xff);
    const followsGreen = shift === 8 || shift === 24;
    color |= ((guess + (errors >>> shift) + (followsGreen ? green : 0)) & 0xff) << shift;
  }
  return color;
}

/** @type {Restorer} */
function restoreDepth(errors, left, above, corner) {
  const depth = (left + above - corner + unfoldSign(errors & 0xffffff)) & 0xffffff;
  return ((errors ^ left) & 0xff000000) | depth;
}

/** A picture in rows, with one word for each pixel. */
export class Plane {
  /**
   * @param {number} width
   * @param {number} height
   * @param {Content} content
   */
  constructor(width, height, content) {
    this.width = width;
    this.height = height;
    this.content = content;
    this.words = new Uint32Array(width * height);
  }

  /**
   * @param {Uint8Array} patch
   * @returns {void}
   */
  apply(patch) {
    const { width, words } = this;
    const restore = this.content === "color" ? restoreColor : restoreDepth;
    const reader = new NumberReader(patch);
    const runs = Array.from({ length: reader.unsigned() }, () => [reader.unsigned(), reader.unsigned()]);
    const bytes = reader.rest;
    const count = bytes.length / 4;
    let [pixel, at] = [0, 0];
    for (const [skipped, length] of runs) {
      pixel += skipped;
      for (const end = pixel + length; pixel < end; pixel++, at++) {
        const errors =
          bytes[at] | (bytes[count + at] << 8) | (bytes[2 * count + at] << 16) | (bytes[3 * count + at] << 24);
        const left = pixel > 0 ? words[pixel - 1] : 0;
        const hasRowAbove = pixel > width;
        words[pixel] = hasRowAbove
          ? restore(errors, left, words[pixel - width], words[pixel - width - 1])
          : restore(errors, left, left, left);
      }
    }
  }
}

/**
 * @param {StoredPicture} picture
 * @returns {Promise<Plane>}
 */
export async function readPlane({ width, height, content, blob }) {
  const plane = new Plane(width, height, content);
  plane.apply(await readBytes(blob));
  return plane;
}
