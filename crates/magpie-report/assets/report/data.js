// What the page holds, as src/replay writes it. Times are in microseconds.

/**
 * @typedef {{width: number, height: number, blob: number}} StoredPicture
 * @typedef {{name: string, group: string, summary: string, fields: string[]}} Slot
 * @typedef {{address: number | null, width: number, height: number}} Target
 * @typedef {{lists: number | null, drawing: number | null, hang: string | null}} FrameCost
 * @typedef {{frames: Summary[], slots: Slot[], stages: string[], findings: Finding[]}} Index
 *
 * @typedef {object} Summary
 * @property {number} number
 * @property {number} firstDraw
 * @property {number} draws
 * @property {FrameCost | null} cost
 * @property {number} detail The blob with the rest of the frame.
 * @property {number} patches The blob with its pixels.
 *
 * @typedef {object} Frame
 * @property {Summary} summary
 * @property {string[]} initial The text of each slot before the first draw.
 * @property {Target[]} targets
 * @property {{name: string, picture: StoredPicture}[]} screens
 * @property {Draw[]} draws
 * @property {Uint8Array} patches
 *
 * @typedef {object} Draw
 * @property {number} number
 * @property {string} place
 * @property {number} vertices
 * @property {number} target
 * @property {[number, number]} patch Its bytes of the frame's patches.
 * @property {number} pixels How many it changed.
 * @property {[number, string][]} changes The slots that differ from the draw before.
 * @property {{unit: number, address: number, picture: StoredPicture}[]} textures
 * @property {number[]} shaders The blob of each listing.
 * @property {DrawCost | null} cost
 *
 * @typedef {object} DrawCost
 * @property {number} time
 * @property {number[]} stages
 * @property {string} limit
 * @property {string} hint
 * @property {number} triangles
 * @property {number} fragments
 * @property {number} hidden
 * @property {string[]} estimates
 *
 * @typedef {object} Finding
 * @property {string} code
 * @property {"error" | "warning" | "note"} severity
 * @property {string} message
 * @property {string} place
 * @property {string | null} subject
 * @property {number} frame
 * @property {number | null} draw
 * @property {number} count
 * @property {string} effect
 * @property {string} remedy
 */

/**
 * @param {Element | null} holder
 * @returns {Response}
 */
function unpack(holder) {
  const text = atob(holder?.textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/**
 * @param {number} number
 * @returns {Response}
 */
export function openBlob(number) {
  return unpack(document.getElementById(`blob-${number}`));
}

/**
 * @param {number} number
 * @returns {Promise<Uint8Array>}
 */
export async function readBytes(number) {
  return new Uint8Array(await openBlob(number).arrayBuffer());
}

/** @returns {Promise<Index>} */
export function readIndex() {
  return unpack(document.querySelector("[data-index]")).json();
}

/**
 * @param {Summary} summary
 * @returns {Promise<Frame>}
 */
export async function readFrame(summary) {
  const [detail, patches] = await Promise.all([openBlob(summary.detail).json(), readBytes(summary.patches)]);
  return { ...detail, summary, patches };
}
