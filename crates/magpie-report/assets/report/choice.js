// What the reader has chosen. All of it stands in the page's address, so links and the Back button work.

/** @import {View} from "../shared/paint.js" */
/** @import {Index, Summary} from "./data.js" */
import { frameNumbered, frameOfDraw } from "./data.js";

/**
 * @typedef {object} PickedPixel
 * @property {number} frame
 * @property {string} picture A screen's name, `texture`, or the number of one of the frame's targets.
 * @property {number} pixel Its place in that picture's plane.
 *
 * @typedef {object} Choice
 * @property {Summary} frame
 * @property {number} step The draw's place in the frame.
 * @property {string} tab
 * @property {View} view
 * @property {PickedPixel | null} picked
 * @property {string | null} focus A register's name, or an instruction such as `vertex-12`.
 */

/** @type {View[]} */
export const VIEWS = ["color", "depth", "stencil"];
const FIRST_TAB = "state";

/**
 * @param {Choice} choice
 * @returns {string}
 */
export function addressOf({ frame, step, tab, view, picked, focus }) {
  const parts = [
    frame.draws > 0 ? `draw=${frame.firstDraw + step}` : `frame=${frame.number}`,
    tab !== FIRST_TAB && `tab=${tab}`,
    view !== "color" && `view=${view}`,
    picked && `pixel=${picked.frame},${picked.picture},${picked.pixel}`,
    focus && `focus=${encodeURIComponent(focus)}`,
  ];
  return `#${parts.filter(Boolean).join("&")}`;
}

/**
 * @param {Choice} choice
 * @param {string} picture
 * @returns {number | undefined} The picked pixel, if it is in that picture of the chosen frame.
 */
export function pickedIn({ frame, picked }, picture) {
  return picked?.frame === frame.number && picked.picture === picture ? picked.pixel : undefined;
}

/**
 * @param {Index} index
 * @param {number} number A draw's number in the dump.
 * @returns {{frame: Summary, step: number} | undefined}
 */
export function placeOfDraw(index, number) {
  const frame = frameOfDraw(index, number);
  return frame && { frame, step: number - frame.firstDraw };
}

/**
 * @param {Index} index
 * @returns {Choice} The first error; or else the first frame with draws, and why they are lost if all are.
 */
export function openingChoice(index) {
  const frame = index.frames.find(({ draws }) => draws > 0) ?? index.frames[0];
  const tab = frame.draws > 0 && frame.lost === frame.draws ? "why" : FIRST_TAB;
  /** @type {Choice} */
  const plain = { frame, step: 0, tab, view: "color", picked: null, focus: null };
  for (const [number, finding] of index.findings.entries()) {
    const met = frameNumbered(index, finding.frame) ?? index.frames.find((it) => it.findings.includes(number));
    if (finding.severity !== "error" || !met) continue;
    return { ...plain, frame: met, ...placeOfDraw(index, finding.draw ?? -1), tab: "findings" };
  }
  return plain;
}

/**
 * @param {string | null} text
 * @returns {PickedPixel | null}
 */
function parsePicked(text) {
  const match = /^(\d+),(\w+),(\d+)$/.exec(text ?? "");
  return match && { frame: Number(match[1]), picture: match[2], pixel: Number(match[3]) };
}

/**
 * @param {Index} index
 * @param {string} address
 * @returns {Choice | {missing: string}} What it names, or the words for a draw or a frame that the report lacks.
 */
export function choiceAt(index, address) {
  const parts = new URLSearchParams(address.slice(1));
  const [draw, number] = [parts.get("draw"), parts.get("frame")];
  const whole = (/** @type {string | null} */ text) => (/^\d+$/.test(text ?? "") ? Number(text) : -1);
  const opening = openingChoice(index);
  if (draw === null && number === null) return { ...opening, tab: parts.get("tab") ?? opening.tab };
  const frame = frameNumbered(index, whole(number));
  const place = draw === null ? frame && { frame, step: 0 } : placeOfDraw(index, whole(draw));
  if (!place) return { missing: draw === null ? `frame ${number}` : `draw ${draw}` };
  return {
    ...place,
    tab: parts.get("tab") ?? FIRST_TAB,
    view: VIEWS.find((view) => view === parts.get("view")) ?? "color",
    picked: parsePicked(parts.get("pixel")),
    focus: parts.get("focus"),
  };
}
