// A draw's triangles and vertices, as src/replay/geometry.rs stores them.

/** @import {Draw, Frame} from "./data.js" */
import { NumberReader, readBytes } from "../shared/blobs.js";

/** @typedef {{isDrawn: boolean, corners: [number, number][]}} Outline Corners are in pixels of the target. */

const STEPS_PER_PIXEL = 4;

/** @type {WeakMap<Frame, Promise<Uint8Array>>} */
const geometries = new WeakMap();

/**
 * @param {Frame} frame
 * @returns {Promise<Uint8Array>}
 */
function geometryOf(frame) {
  const geometry = geometries.get(frame) ?? readBytes(frame.summary.blobs.geometry);
  geometries.set(frame, geometry);
  return geometry;
}

/**
 * @param {Frame} frame
 * @param {Draw} draw
 * @returns {Promise<Outline[]>}
 */
export async function readOutlines(frame, draw) {
  const reader = new NumberReader((await geometryOf(frame)).subarray(...draw.wireframe));
  const outlines = [];
  let [x, y] = [0, 0];
  /** @type {() => [number, number]} */
  const nextCorner = () => {
    x += reader.signed();
    y += reader.signed();
    return [x / STEPS_PER_PIXEL, y / STEPS_PER_PIXEL];
  };
  while (!reader.isDone) {
    const head = reader.unsigned();
    outlines.push({ isDrawn: (head & 1) === 1, corners: Array.from({ length: head >> 1 }, nextCorner) });
  }
  return outlines;
}

/**
 * @param {Frame} frame
 * @param {Draw} draw
 * @returns {Promise<{index: number, vectors: number[][]}[]>} Each vertex's position, inputs and outputs.
 */
export async function readVertices(frame, { vertices: table }) {
  const bytes = (await geometryOf(frame)).subarray(...table.bytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return Array.from({ length: table.listed }, (_, row) => {
    const offset = (/** @type {number} */ column) => (column * table.listed + row) * 4;
    const vectors = Array.from({ length: table.inputs + table.outputs + Number(table.hasPosition) }, (_, vector) =>
      [1, 2, 3, 4].map((column) => view.getFloat32(offset(vector * 4 + column), true)),
    );
    return { index: view.getUint32(offset(0), true), vectors };
  });
}
