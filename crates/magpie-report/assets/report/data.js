// What the page holds, as src/replay writes it. Times are in microseconds.

/** @import {StoredPicture} from "../shared/plane.js" */
import { readBytes, readJson } from "../shared/blobs.js";

/**
 * @typedef {[number, number]} Slice Where some bytes begin and end in one of a frame's blobs.
 * @typedef {{name: string, group: string, summary: string, fields: string[]}} Slot
 * @typedef {{lists: number | null, drawing: number | null, hang: string | null}} FrameCost
 * @typedef {{frames: Summary[], slots: Slot[], stages: string[], findings: Finding[]}} Index
 * @typedef {{buffer: "color" | "depth", blob?: number, patch?: Slice}} Update A whole new picture, or a patch.
 * @typedef {{name: string, picture: StoredPicture, sources: Source[]}} Screen
 * @typedef {{unit: number, address: number, faces: number, picture: StoredPicture}} Texture
 * @typedef {{word: number | null, text: string}} ListingLine
 *
 * @typedef {object} Summary
 * @property {number} number
 * @property {number} firstDraw
 * @property {number} draws
 * @property {number} lost How many of its draws do not show.
 * @property {number[]} findings Those that its draws raise.
 * @property {FrameCost | null} cost
 * @property {{detail: number, verdicts: number, patches: number, coverage: number, geometry: number}} blobs
 *
 * @typedef {object} Frame
 * @property {Summary} summary
 * @property {string[]} initial The text of each slot before the first draw.
 * @property {Target[]} targets
 * @property {Screen[]} screens
 * @property {Draw[]} draws
 * @property {Verdict[]} verdicts One for each draw.
 * @property {Uint8Array} patches
 * @property {Uint8Array} coverage
 *
 * @typedef {object} Target Its size is that in memory, where it lies on its side.
 * @property {number} width
 * @property {number} height
 * @property {number | null} color The address of its colour buffer.
 * @property {number | null} depth The address of its depth buffer.
 * @property {number} depthBits
 * @property {boolean} hasStencil
 *
 * @typedef {object} Source Consecutive draws to one target, from which a screen's picture came.
 * @property {number} firstDraw
 * @property {number} draws
 * @property {number} blob For each pixel of the screen, the pixel of the target.
 *
 * @typedef {object} Draw
 * @property {number} number
 * @property {string} place
 * @property {number} target
 * @property {Update[]} updates What it did to its target, after what fills and transfers did before it.
 * @property {Slice} coverage
 * @property {Slice} wireframe
 * @property {VertexTable} vertices
 * @property {[number, string][]} changes The slots that differ from the draw before.
 * @property {Texture[]} textures
 * @property {number[]} shaders The blob of each listing.
 * @property {number[]} findings
 * @property {DrawCost | null} cost
 *
 * @typedef {object} VertexTable
 * @property {Slice} bytes
 * @property {number} listed
 * @property {number} total
 * @property {number} inputs
 * @property {number} outputs
 * @property {boolean} hasPosition
 *
 * @typedef {object} Verdict
 * @property {Counts} counts
 * @property {{cause: string, message: string, remedy: string, registers: string[]} | null} loss
 *
 * @typedef {object} Counts
 * @property {number} vertices
 * @property {number} triangles
 * @property {[string, number][]} dropped The triangles that each cause takes.
 * @property {number} fragments
 * @property {[string, number][]} rejected The fragments that each test takes.
 * @property {number} written
 * @property {number} visible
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
 * @property {string | null} instruction Such as `vertex-12`, if the subject is one.
 * @property {number} frame
 * @property {number | null} draw
 * @property {number} count
 * @property {string} effect
 * @property {string} remedy
 */

/** The frame on show, and the few from which its screens may have come. */
const FRAMES_KEPT = 4;

/** @type {Map<Summary, Promise<Frame>>} */
const recentFrames = new Map();

/**
 * @param {Summary} summary
 * @returns {Promise<Frame>}
 */
async function unpackFrame(summary) {
  const { blobs } = summary;
  /** @type {[Pick<Frame, "initial" | "targets" | "screens" | "draws">, Verdict[], Uint8Array, Uint8Array]} */
  const [detail, verdicts, patches, coverage] = await Promise.all([
    readJson(blobs.detail),
    readJson(blobs.verdicts),
    readBytes(blobs.patches),
    readBytes(blobs.coverage),
  ]);
  return { ...detail, summary, verdicts, patches, coverage };
}

/**
 * @param {Summary} summary
 * @returns {Promise<Frame>}
 */
export function readFrame(summary) {
  const frame = recentFrames.get(summary) ?? unpackFrame(summary);
  recentFrames.delete(summary);
  recentFrames.set(summary, frame);
  const [oldest] = recentFrames.keys();
  if (recentFrames.size > FRAMES_KEPT) recentFrames.delete(oldest);
  return frame;
}

/**
 * @param {Index} index
 * @param {number} number
 * @returns {Summary | undefined}
 */
export function frameNumbered({ frames }, number) {
  return frames.find((frame) => frame.number === number);
}

/**
 * @param {Index} index
 * @param {number} number A draw's number in the dump.
 * @returns {Summary | undefined}
 */
export function frameOfDraw({ frames }, number) {
  return frames.find(({ firstDraw, draws }) => firstDraw <= number && number < firstDraw + draws);
}

/**
 * @param {Finding[]} findings
 * @returns {string} The worst severity among them, or nothing.
 */
export function worstOf(findings) {
  return ["error", "warning", "note"].find((severity) => findings.some((it) => it.severity === severity)) ?? "";
}
