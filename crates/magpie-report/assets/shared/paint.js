// Puts planes on canvases, and finds the pixel under the pointer. Values are always read from the plane, since a
// canvas keeps its colours multiplied by alpha.

/** @import {Plane} from "./plane.js" */

/**
 * @typedef {"color" | "depth" | "stencil"} View
 * @typedef {{least: number, most: number}} Span
 * @typedef {(word: number, pixel: number) => number} Shader Gives the 0xRRGGBBAA to show for a word.
 */

export const DEPTH_MASK = 0xffffff;
/** The grey of the least value in a scaled view, which sets it apart from a buffer's background of 0. */
const DARKEST_GREY = 48;

/**
 * @param {number} word
 * @param {"depth" | "stencil"} view
 * @returns {number}
 */
export function sampleOf(word, view) {
  return view === "depth" ? word & DEPTH_MASK : word >>> 24;
}

/**
 * @param {Plane[]} planes
 * @param {"depth" | "stencil"} view
 * @param {number} greatest The greatest value that the buffer can hold.
 * @returns {Span} The values in use, apart from the two that buffers are cleared to. It is empty if there is none.
 */
export function spanInUse(planes, view, greatest) {
  const span = { least: greatest, most: 0 };
  for (const { words } of planes) {
    for (const word of words) {
      const value = sampleOf(word, view);
      if (value === 0 || value === greatest) continue;
      span.least = Math.min(span.least, value);
      span.most = Math.max(span.most, value);
    }
  }
  return span;
}

/**
 * @param {"depth" | "stencil"} view
 * @param {Span} span
 * @returns {Shader} Greys that spread over the span. 0 is black.
 */
export function scaledGrey(view, { least, most }) {
  return (word) => {
    const value = sampleOf(word, view);
    const spread = value >= most ? 255 : DARKEST_GREY + ((value - least) * (255 - DARKEST_GREY)) / (most - least);
    const grey = value === 0 ? 0 : Math.floor(spread);
    return (grey * 0x01010100) | 0xff;
  };
}

/** How a plane lies on a canvas. The screens are mounted on their side, so a buffer for one is turned a quarter. */
export class Layout {
  /**
   * @param {{width: number, height: number}} size The plane's.
   * @param {boolean} isTurned
   */
  constructor({ width, height }, isTurned = false) {
    this.isTurned = isTurned;
    this.width = isTurned ? height : width;
    this.height = isTurned ? width : height;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {number} The plane's pixel that is shown there.
   */
  pixelAt(x, y) {
    return this.isTurned ? x * this.height + this.height - 1 - y : y * this.width + x;
  }

  /**
   * @param {number} pixel
   * @returns {[number, number]} Where it is shown.
   */
  placeOf(pixel) {
    const { isTurned, width, height } = this;
    return isTurned
      ? [Math.floor(pixel / height), height - 1 - (pixel % height)]
      : [pixel % width, Math.floor(pixel / width)];
  }

  /**
   * @param {MouseEvent} event
   * @param {Element} canvas
   * @returns {[number, number]} The column and row under the pointer.
   */
  pointedAt(event, canvas) {
    const box = canvas.getBoundingClientRect();
    /** @type {(share: number, count: number) => number} */
    const cell = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    return [
      cell((event.clientX - box.left) / box.width, this.width),
      cell((event.clientY - box.top) / box.height, this.height),
    ];
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Plane} plane
 * @param {Layout} layout
 * @param {Shader} shader
 * @returns {void}
 */
export function paint(canvas, { words }, layout, shader = (word) => word) {
  const { width, height } = layout;
  const image = new ImageData(width, height);
  const colors = new DataView(image.data.buffer);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const pixel = layout.pixelAt(x, y);
      colors.setUint32((y * width + x) * 4, shader(words[pixel], pixel));
    }
  }
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
