// What each part of the page is given to show, and how it links to another choice.

/** @import {Choice} from "./choice.js" */
/** @import {Draw, Frame, Index} from "./data.js" */
import { make } from "../shared/dom.js";
import { addressOf, placeOfDraw } from "./choice.js";

/**
 * @typedef {object} Scene
 * @property {Index} index
 * @property {Choice} choice
 * @property {Frame} frame
 * @property {Draw | undefined} draw
 * @property {(change: Partial<Choice>) => void} pick Makes another choice, which Back undoes.
 *
 * @typedef {Scene & {draw: Draw}} DrawScene
 * @typedef {HTMLElement[] | Promise<HTMLElement[]>} TabContent
 */

/**
 * @param {Scene} scene
 * @param {Partial<Choice>} change
 * @param {string} text
 * @returns {HTMLAnchorElement}
 */
export function linkTo({ choice }, change, text) {
  return make("a", { href: addressOf({ ...choice, focus: null, ...change }) }, text);
}

/**
 * @param {Scene} scene
 * @param {number} number
 * @param {string} text
 * @returns {HTMLElement} Plain text, if the report lacks that draw.
 */
export function drawLink(scene, number, text = `draw ${number}`) {
  const place = placeOfDraw(scene.index, number);
  return place ? linkTo(scene, place, text) : make("span", {}, text);
}
