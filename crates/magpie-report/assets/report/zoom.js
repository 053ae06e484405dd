// Magnifies the target's picture.

import { byId, middleOf, scrollToMiddle } from "../shared/dom.js";

const GREATEST_ZOOM = 8;

/** 1 makes the picture fit. */
let zoom = 1;

/**
 * Keeps the picked pixel at the middle or, without one, what is there now.
 * @param {number} factor
 * @returns {void}
 */
export function zoomBy(factor) {
  const [stage, sheet] = [byId("stage"), byId("sheet")];
  const [middle, ring] = [middleOf(stage), sheet.querySelector(".ring")];
  zoom = Math.max(1, Math.min(GREATEST_ZOOM, zoom * factor));
  stage.style.setProperty("--zoom", `${zoom}`);
  const isPicked = ring instanceof HTMLElement;
  scrollToMiddle(stage, isPicked ? [ring.offsetLeft / sheet.offsetWidth, ring.offsetTop / sheet.offsetHeight] : middle);
}
