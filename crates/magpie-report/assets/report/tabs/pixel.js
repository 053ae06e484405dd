// Every draw that touches the picked pixel.

/** @import {PickedPixel} from "../choice.js" */
/** @import {Touch} from "../coverage.js" */
/** @import {Frame, Screen} from "../data.js" */
/** @import {Scene} from "../scene.js" */
import { NumberReader, readBytes } from "../../shared/blobs.js";
import { addressText, hex, make, remark } from "../../shared/dom.js";
import { Layout } from "../../shared/paint.js";
import { Buffers, layoutOf } from "../buffers.js";
import { fateAt, touchesOf } from "../coverage.js";
import { frameNumbered, frameOfDraw, readFrame } from "../data.js";
import { drawLink } from "../scene.js";
import { screenText } from "../screens.js";
import { valueText } from "../viewer.js";

/**
 * @typedef {{draw: number, fate: string, color: number | undefined, depth: string}} Visit A draw, and what it left.
 * @typedef {{title: string, visits: Visit[], command?: string}} PixelStory
 */

/**
 * @param {Frame} frame
 * @param {Touch[]} touches
 * @param {number} pixel
 * @returns {Promise<Visit[]>}
 */
async function visitsOf(frame, touches, pixel) {
  const buffers = new Buffers(frame);
  const visits = [];
  for (const { step, fate } of touches) {
    const { number, target } = frame.draws[step];
    const color = (await buffers.after(step, "color"))?.words[pixel];
    const word = (await buffers.after(step, "depth"))?.words[pixel];
    const depth = word === undefined ? "" : valueText(word, "depth", frame.targets[target]);
    visits.push({ draw: number, fate: fate.text, color, depth });
  }
  return visits;
}

/**
 * @param {number} blob
 * @param {number} pixel One of a screen.
 * @returns {Promise<number>} The pixel of the target that it came from, or −1.
 */
async function sourcePixel(blob, pixel) {
  const reader = new NumberReader(await readBytes(blob));
  let source = -1;
  for (let at = 0; at <= pixel; at++) source += reader.signed();
  return source;
}

/**
 * @param {Scene} scene
 * @param {Screen} screen
 * @param {PickedPixel} picked
 * @returns {Promise<PixelStory>}
 */
async function screenStory({ index }, { name, picture, sources }, picked) {
  const visits = [];
  for (const { firstDraw, draws, blob } of sources) {
    const [summary, pixel] = [frameOfDraw(index, firstDraw), await sourcePixel(blob, picked.pixel)];
    if (!summary || pixel < 0) continue;
    const frame = await readFrame(summary);
    const touches = Array.from({ length: draws }, (_, nth) => firstDraw - summary.firstDraw + nth).flatMap((step) => {
      const fate = fateAt(frame, step, pixel);
      return fate ? [{ step, fate }] : [];
    });
    visits.push(...(await visitsOf(frame, touches, pixel)));
  }
  const [x, y] = new Layout(picture).placeOf(picked.pixel);
  const command = `magpie pixel FILE ${x} ${y} --screen ${name} --frame ${picked.frame}`;
  return { title: `Pixel ${x}, ${y} of the ${screenText(name)} in frame ${picked.frame}`, visits, command };
}

/**
 * @param {Scene} scene
 * @param {PickedPixel} picked
 * @returns {Promise<PixelStory | null>}
 */
async function storyOf(scene, picked) {
  const summary = frameNumbered(scene.index, picked.frame);
  if (!summary) return null;
  if (picked.picture === "texture")
    return { title: "A texel of a texture that this frame does not render", visits: [] };
  const frame = await readFrame(summary);
  const screen = frame.screens.find(({ name }) => name === picked.picture);
  const target = Number(picked.picture);
  const size = screen?.picture ?? frame.targets[target];
  if (!size || picked.pixel >= size.width * size.height) return null;
  if (screen) return screenStory(scene, screen, picked);
  const [x, y] = layoutOf(frame, target).placeOf(picked.pixel);
  const address = addressText(frame.targets[target].color ?? frame.targets[target].depth ?? 0);
  const visits = await visitsOf(frame, touchesOf(frame, target, picked.pixel), picked.pixel);
  return { title: `Pixel ${x}, ${y} of the target at ${address} in frame ${picked.frame}`, visits };
}

/**
 * @param {Scene} scene
 * @param {Visit} visit
 * @returns {HTMLElement}
 */
function visitRow(scene, { draw, fate, color, depth }) {
  const left = make("td", {});
  if (color !== undefined) {
    const swatch = make("span", { className: "swatch" });
    swatch.style.background = `#${hex(color >>> 8, 6)}`;
    left.append(swatch, `#${hex(color, 8)}`);
  }
  left.append(make("div", { className: "muted" }, depth));
  const className = draw === scene.draw?.number ? "current" : "";
  return make("tr", { className }, make("th", {}, drawLink(scene, draw)), make("td", {}, fate), left);
}

/** The story of the last pick, which stays on show while the reader steps through its draws. */
let lastStory = { key: "", story: /** @type {PixelStory | null} */ (null) };

/**
 * @param {Scene} scene
 * @returns {Promise<HTMLElement[]>}
 */
export async function pixelTab(scene) {
  const { picked } = scene.choice;
  if (!picked) return [remark("Click a pixel of any picture to list the draws that touch it.")];
  const key = JSON.stringify([picked.frame, picked.picture, picked.pixel]);
  if (key !== lastStory.key) lastStory = { key, story: await storyOf(scene, picked) };
  if (!lastStory.story) return [remark("That pixel is not in this report.")];
  const { title, visits, command } = lastStory.story;
  const head = make("tr", { className: "muted" }, ...["Draw", "Outcome", "Afterwards"].map((it) => make("th", {}, it)));
  const table = make("table", { className: "visits" }, head, ...visits.map((visit) => visitRow(scene, visit)));
  return [
    make("h3", {}, title),
    visits.length > 0 ? table : remark("No draw touches it."),
    ...(command ? [remark(`For the texels and combiner stages of each fragment: \`${command}\``)] : []),
  ];
}
