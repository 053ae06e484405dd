// Rebuilds pictures from patches, whose form src/replay/patch.rs gives.

/** @import {Frame, StoredPicture} from "./data.js" */
import { readBytes } from "./data.js";
import { make } from "./dom.js";

/** The author of a pixel that no draw of this frame changed. */
export const NO_DRAW = -1;

/** A picture, and for each pixel the draw that last changed it. */
export class Surface {
  /** @param {{width: number, height: number}} size */
  constructor({ width, height }) {
    this.width = width;
    this.height = height;
    this.colors = new Uint8ClampedArray(width * height * 4);
    this.authors = new Int32Array(width * height);
  }

  /**
   * @param {Uint8Array} patch
   * @param {number} author
   */
  apply(patch, author) {
    const { width, height, colors, authors } = this;
    const words = new DataView(patch.buffer, patch.byteOffset, patch.length);
    const color = new Uint8Array(4);
    for (let at = 0, next = 0; at < patch.length; ) {
      next += words.getUint32(at, true);
      const end = next + words.getUint32(at + 4, true);
      for (at += 8; next < end; next++) {
        const pixel = (next % height) * width + Math.floor(next / height);
        authors[pixel] = author;
        for (let channel = 0; channel < 4; channel++) {
          color[channel] += patch[at++];
          colors[pixel * 4 + channel] = color[channel];
        }
      }
    }
  }
}

/** A frame's targets, after any of its draws. Going forwards costs only the patches between. */
export class Targets {
  /** @type {Surface[]} */
  #surfaces = [];
  #drawn = 0;
  #frame;

  /** @param {Frame} frame */
  constructor(frame) {
    this.#frame = frame;
  }

  /**
   * @param {number} step The draw's place in the frame.
   * @returns {Surface | null} Its colour buffer, if it has one.
   */
  after(step) {
    const { draws, targets, patches } = this.#frame;
    // A target's first patch covers all of it, so starting again needs no clearing.
    if (this.#drawn > step + 1) this.#drawn = 0;
    for (; this.#drawn <= step; this.#drawn++) {
      const { target, patch } = draws[this.#drawn];
      if (targets[target].address === null) continue;
      this.#surfaces[target] ??= new Surface(targets[target]);
      this.#surfaces[target].apply(patches.subarray(draws[this.#drawn - 1]?.patch[1] ?? 0, patch[0]), NO_DRAW);
      this.#surfaces[target].apply(patches.subarray(...patch), this.#drawn);
    }
    const surface = this.#surfaces[draws[step].target];
    return surface?.colors.length ? surface : null;
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Uint8ClampedArray<ArrayBuffer>} colors
 * @param {{width: number, height: number}} size
 */
export function paint(canvas, colors, { width, height }) {
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(colors, width, height), 0, 0);
}

/**
 * @param {StoredPicture} picture
 * @returns {Promise<{canvas: HTMLCanvasElement, surface: Surface}>}
 */
export async function unpackPicture(picture) {
  const surface = new Surface(picture);
  surface.apply(await readBytes(picture.blob), NO_DRAW);
  const canvas = make("canvas", { className: "picture" });
  paint(canvas, surface.colors, surface);
  return { canvas, surface };
}
