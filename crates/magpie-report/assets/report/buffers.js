// A frame's render buffers, as they are after any of its draws.

/** @import {Frame} from "./data.js" */
import { readBytes } from "../shared/blobs.js";
import { Layout } from "../shared/paint.js";
import { Plane } from "../shared/plane.js";

/** One buffer of one target. Going forwards costs only the updates between. */
class Buffer {
  /** How many of the updates the plane has had. */
  #applied = 0;
  #plane;
  #patches;
  #updates;

  /**
   * @param {Frame} frame
   * @param {number} target
   * @param {"color" | "depth"} kind
   */
  constructor({ draws, targets, patches }, target, kind) {
    this.#plane = new Plane(targets[target].width, targets[target].height, kind);
    this.#patches = patches;
    this.#updates = draws
      .flatMap((draw, step) => (draw.target === target ? draw.updates.map((update) => ({ ...update, step })) : []))
      .filter((update) => update.buffer === kind);
  }

  /**
   * @param {number} step
   * @returns {Promise<Plane | null>}
   */
  async after(step) {
    const end = this.#updates.findLastIndex((update) => update.step <= step) + 1;
    // A whole picture makes all before it needless, and a buffer's first update is always one.
    const whole = this.#updates.findLastIndex((update, at) => at < end && update.blob !== undefined);
    if (whole < 0) return null;
    if (this.#applied > end || this.#applied < whole) this.#applied = whole;
    for (; this.#applied < end; this.#applied++) {
      const { blob, patch = [0, 0] } = this.#updates[this.#applied];
      this.#plane.apply(blob === undefined ? this.#patches.subarray(...patch) : await readBytes(blob));
    }
    return this.#plane;
  }
}

export class Buffers {
  /** @type {Map<string, Buffer>} */
  #buffers = new Map();

  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
  }

  /**
   * @param {number} step A draw's place in the frame.
   * @param {"color" | "depth"} kind
   * @returns {Promise<Plane | null>} That buffer of its target, if there is one. The next call may change it.
   */
  after(step, kind) {
    const { target } = this.frame.draws[step];
    const buffer = this.#buffers.get(`${kind} ${target}`) ?? new Buffer(this.frame, target, kind);
    this.#buffers.set(`${kind} ${target}`, buffer);
    return buffer.after(step);
  }
}

/**
 * @param {Frame} frame
 * @param {number} target
 * @returns {Layout} Upright as on a screen or, if the frame samples the target, lying as that texture does.
 */
export function layoutOf({ draws, targets }, target) {
  const isTexture = draws.some((draw) => draw.textures.some(({ address }) => address === targets[target].color));
  return new Layout(targets[target], !isTexture);
}
