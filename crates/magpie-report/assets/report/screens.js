// The screens at the end of a frame.

/** @import {Frame} from "./data.js" */
/** @import {Scene} from "./scene.js" */
import { byId, hex, make } from "../shared/dom.js";
import { Layout, paint } from "../shared/paint.js";
import { readPlane } from "../shared/plane.js";
import { pickedIn } from "./choice.js";
import { ringPixel } from "./overlay.js";

/**
 * @param {string} name
 * @returns {string}
 */
export function screenText(name) {
  return `${name.replace("_", " ")} screen`;
}

/**
 * @param {Frame} frame
 * @param {Scene["pick"]} pick
 * @returns {Promise<void>}
 */
export async function showScreens({ screens, summary }, pick) {
  const figures = screens.map(async ({ name, picture }) => {
    const [plane, layout] = [await readPlane(picture), new Layout(picture)];
    const canvas = make("canvas", { className: "picture", role: "img", ariaLabel: `The finished ${screenText(name)}` });
    paint(canvas, plane, layout, (word) => word | 0xff);
    canvas.onmousemove = (event) => {
      const [x, y] = layout.pointedAt(event, canvas);
      const color = hex(plane.words[layout.pixelAt(x, y)] >>> 8, 6);
      byId("readout").textContent = `${x}, ${y} of the ${screenText(name)} is #${color}`;
    };
    canvas.onclick = (event) => {
      const pixel = layout.pixelAt(...layout.pointedAt(event, canvas));
      pick({ tab: "pixel", picked: { frame: summary.number, picture: name, pixel } });
    };
    const sheet = make("div", { className: "sheet" }, canvas);
    return make("figure", {}, sheet, make("figcaption", { className: "muted" }, `Finished ${screenText(name)}`));
  });
  byId("screens").replaceChildren(...(await Promise.all(figures)));
}

/**
 * @param {Scene} scene
 * @returns {void}
 */
export function ringScreens({ frame, choice }) {
  for (const [at, sheet] of byId("screens").querySelectorAll(".sheet").entries()) {
    const { name, picture } = frame.screens[at];
    ringPixel(sheet, new Layout(picture), pickedIn(choice, name));
  }
}
