// Which of a frame's draws the list has, and in what order.

/** @import {Frame, Index} from "./data.js" */
import { addressText } from "../shared/dom.js";

/**
 * @typedef {{column: string, only: string, text: string}} Listing The column to sort by, and the two filters.
 */

export const ANY_FINDING = "any finding";
export const ANY_CAUSE = "any cause";

/** @type {Record<string, (frame: Frame, step: number) => number>} What each column sorts by, least first. */
const SORT_KEYS = {
  draw: (_, step) => step,
  vertices: ({ verdicts }, step) => -verdicts[step].counts.vertices,
  visible: ({ verdicts }, step) => -verdicts[step].counts.visible,
  cost: ({ draws }, step) => -(draws[step].cost?.time ?? 0),
};

/**
 * @param {Index} index
 * @param {Frame} frame
 * @param {number} step
 * @returns {string[]} The codes of a draw's findings, and the cause that it is lost to.
 */
export function labelsOf({ findings }, { draws, verdicts }, step) {
  const codes = draws[step].findings.flatMap((number) => findings[number]?.code ?? []);
  const { loss } = verdicts[step];
  return [...(codes.length > 0 ? [ANY_FINDING, ...codes] : []), ...(loss ? [ANY_CAUSE, loss.cause] : [])];
}

/**
 * @param {Index} index
 * @param {Frame} frame
 * @param {number} step
 * @returns {string} All that a typed filter looks through.
 */
function searchedText(index, frame, step) {
  const { number, place, target, textures, changes, cost } = frame.draws[step];
  const { color, depth } = frame.targets[target];
  const addresses = [color, depth, ...textures.map(({ address }) => address)].filter((address) => address !== null);
  return [
    `draw ${number}`,
    place,
    cost?.limit,
    ...labelsOf(index, frame, step),
    ...addresses.map(addressText),
    ...changes.map(([slot]) => index.slots[slot].name),
  ]
    .join("\n")
    .toLowerCase();
}

/**
 * @param {Index} index
 * @param {Frame} frame
 * @param {Listing} listing
 * @returns {number[]} The places in the frame of the draws to list.
 */
export function listedSteps(index, frame, { column, only, text }) {
  const [wanted, key] = [text.trim().toLowerCase(), SORT_KEYS[column]];
  return [...frame.draws.keys()]
    .filter((step) => !only || labelsOf(index, frame, step).includes(only))
    .filter((step) => !wanted || searchedText(index, frame, step).includes(wanted))
    .sort((first, second) => key(frame, first) - key(frame, second));
}
