// The target after a draw, and the screens at the end of its frame.

/** @import {Frame} from "./data.js" */
/** @import {Surface} from "./pixels.js" */
import { byId, counted, hex, make } from "./dom.js";
import { NO_DRAW, paint, unpackPicture } from "./pixels.js";

const HINT = "Point at a pixel for its colour. Click it to go to the draw that last changed it.";

/**
 * @param {string} id
 * @returns {boolean}
 */
export function isPressed(id) {
  return byId(id).ariaPressed === "true";
}

/**
 * @param {MouseEvent} event
 * @param {HTMLCanvasElement} canvas
 * @param {Surface} surface
 * @returns {{x: number, y: number, color: string, author: number}} The pixel under the pointer.
 */
function pointedAt(event, canvas, { width, height, colors, authors }) {
  const box = canvas.getBoundingClientRect();
  /** @type {(share: number, count: number) => number} */
  const cell = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
  const x = cell((event.clientX - box.left) / box.width, width);
  const y = cell((event.clientY - box.top) / box.height, height);
  const pixel = y * width + x;
  const channels = [...colors.subarray(pixel * 4, pixel * 4 + 4)].map((channel) => hex(channel, 2));
  return { x, y, color: `#${channels.join("")}`, author: authors[pixel] };
}

/**
 * @param {Surface} surface
 * @param {number} step
 * @returns {Uint8ClampedArray<ArrayBuffer>} Its colours, as the two switches show them.
 */
function shownColors({ colors, authors }, step) {
  const [shown, highlights, isOpaque] = [colors.slice(), isPressed("highlight"), !isPressed("alpha")];
  for (let pixel = 0; pixel < authors.length; pixel++) {
    const at = pixel * 4;
    if (isOpaque) shown[at + 3] = 255;
    if (highlights && authors[pixel] !== step) shown.fill((shown[at] + shown[at + 1] + shown[at + 2]) / 12, at, at + 3);
  }
  return shown;
}

/**
 * @param {Frame} frame
 * @param {number} step
 * @param {Surface | null} surface
 * @param {(step: number) => void} select
 */
export function showTarget(frame, step, surface, select) {
  const [draw, canvas] = [frame.draws.at(step), /** @type {HTMLCanvasElement} */ (byId("target"))];
  const address = hex((draw && frame.targets[draw.target].address) ?? 0, 8);
  const target = surface ? `${surface.width}×${surface.height} at 0x${address}` : "no colour buffer";
  byId("draw-name").textContent = draw ? `Draw ${draw.number}` : "No draws";
  byId("draw-place").textContent = draw ? `${draw.place} · ${target} · ${counted(draw.pixels, "pixel")} changed` : "";
  byId("readout").textContent = surface ? HINT : "";
  byId("stage").hidden = !surface;
  if (!surface) return;
  paint(canvas, shownColors(surface, step), surface);
  canvas.style.setProperty("--ratio", `${surface.width / surface.height}`);
  canvas.onmousemove = (event) => {
    const { x, y, color, author } = pointedAt(event, canvas, surface);
    const origin = author === NO_DRAW ? "no draw of this frame" : `draw ${frame.draws[author].number}`;
    byId("readout").textContent = `${x}, ${y} is ${color}, from ${origin}`;
  };
  canvas.onclick = (event) => {
    const { author } = pointedAt(event, canvas, surface);
    if (author !== NO_DRAW) select(author);
  };
}

/**
 * @param {Frame} frame
 * @returns {Promise<HTMLElement[]>}
 */
export function screenFigures({ screens, summary }) {
  const figures = screens.map(async ({ name, picture }) => {
    const { canvas, surface } = await unpackPicture(picture);
    canvas.onmousemove = (event) => {
      const { x, y, color } = pointedAt(event, canvas, surface);
      const command = `magpie pixel FILE ${x} ${y} --screen ${name} --frame ${summary.number}`;
      byId("readout").textContent = `${color.slice(0, 7)} · ${command}`;
    };
    const caption = make("figcaption", { className: "muted" }, `${name.replace("_", " ")} screen, finished`);
    return make("figure", {}, canvas, caption);
  });
  return Promise.all(figures);
}
