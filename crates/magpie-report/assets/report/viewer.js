// One buffer of the target after the chosen draw.

/** @import {Shader, View} from "../shared/paint.js" */
/** @import {Plane} from "../shared/plane.js" */
/** @import {Buffers} from "./buffers.js" */
/** @import {Target} from "./data.js" */
/** @import {DrawScene, Scene} from "./scene.js" */
import { addressText, byId, counted, hex, make, markCurrent } from "../shared/dom.js";
import { paint, sampleOf, scaledGrey, spanInUse } from "../shared/paint.js";
import { layoutOf } from "./buffers.js";
import { pickedIn, VIEWS } from "./choice.js";
import { paintedBy, touchesOf } from "./coverage.js";
import { readOutlines } from "./geometry.js";
import { drawWireframe, ringPixel } from "./overlay.js";
import { linkTo } from "./scene.js";

const HINT = "Point at a pixel for its value. Click it to list the draws that touch it.";
const VIEW_NAMES = { color: "colour", depth: "depth", stencil: "stencil" };

/**
 * @param {string} id
 * @returns {boolean}
 */
export function isPressed(id) {
  return byId(id).ariaPressed === "true";
}

/**
 * @param {Target} target
 * @returns {number}
 */
function greatestDepth({ depthBits }) {
  return 2 ** depthBits - 1;
}

/**
 * @param {number} word
 * @param {View} view
 * @param {Target} target
 * @returns {string}
 */
export function valueText(word, view, target) {
  if (view === "color") return `#${hex(word, 8)}`;
  const value = sampleOf(word, view);
  if (view === "stencil") return `stencil ${value}`;
  return `depth 0x${hex(value, target.depthBits / 4)} (${(value / greatestDepth(target)).toFixed(5)})`;
}

/**
 * @param {Plane} plane
 * @param {View} view
 * @param {Target} target
 * @returns {{shader: Shader, legend: string}}
 */
function shadingOf(plane, view, target) {
  if (view === "color") return { shader: isPressed("alpha") ? (word) => word : (word) => word | 0xff, legend: "" };
  const span = spanInUse([plane], view, view === "depth" ? greatestDepth(target) : 0xff);
  const [least, most] = [span.least, span.most].map((it) => (view === "depth" ? `0x${hex(it, 4)}` : `${it}`));
  const legend = span.least < span.most ? `, greys ${least} to ${most}` : "";
  return { shader: scaledGrey(view, span), legend };
}

/**
 * @param {Shader} shader
 * @param {Uint8Array} isKept
 * @returns {Shader} One that shows all other pixels in a dark grey.
 */
function dimmedOutside(shader, isKept) {
  return (word, pixel) => {
    const color = shader(word, pixel);
    if (isKept[pixel]) return color;
    const grey = Math.floor(((color >>> 24) + ((color >>> 16) & 0xff) + ((color >>> 8) & 0xff)) / 12);
    return (grey * 0x01010100) | (color & 0xff);
  };
}

/**
 * @param {DrawScene} scene
 * @param {number} pixel
 * @returns {string} The last draw so far to paint it, and the next.
 */
function paintersText({ frame, draw, choice }, pixel) {
  const painters = touchesOf(frame, draw.target, pixel).filter(({ fate }) => fate.paints);
  const [last, next] = [
    painters.findLast(({ step }) => step <= choice.step),
    painters.find(({ step }) => step > choice.step),
  ].map((touch) => touch && `draw ${frame.draws[touch.step].number}`);
  if (!last) return next ? `painted later, by ${next}` : "painted by no draw of this frame";
  return next ? `painted by ${last}, and later by ${next}` : `painted by ${last}`;
}

/**
 * @param {DrawScene} scene
 * @returns {HTMLElement}
 */
function verdictLink(scene) {
  const { counts, loss } = scene.frame.verdicts[scene.choice.step];
  const text = loss ? `Does not show: ${loss.cause}` : `${counted(counts.visible, "pixel")} visible`;
  return Object.assign(linkTo(scene, { tab: "why" }, text), { className: loss ? "warning" : "" });
}

/**
 * @param {DrawScene} scene
 * @param {Plane} plane
 * @returns {Promise<void>}
 */
async function showPlane(scene, plane) {
  const { frame, draw, choice } = scene;
  const [target, layout] = [frame.targets[draw.target], layoutOf(frame, draw.target)];
  const [canvas, overlay] = byId("stage").querySelectorAll("canvas");
  const { shader, legend } = shadingOf(plane, choice.view, target);
  const address = addressText((choice.view === "color" ? target.color : target.depth) ?? 0);
  byId("buffer").textContent = `${layout.width}×${layout.height} at ${address}${legend}`;
  byId("stage").style.setProperty("--ratio", `${layout.width / layout.height}`);
  paint(canvas, plane, layout, isPressed("highlight") ? dimmedOutside(shader, paintedBy(frame, choice.step)) : shader);

  const here = { frame: frame.summary.number, picture: `${draw.target}` };
  drawWireframe(overlay, layout, isPressed("wireframe") ? await readOutlines(frame, draw) : []);
  ringPixel(byId("sheet"), layout, pickedIn(choice, here.picture));
  canvas.onmousemove = (event) => {
    const [x, y] = layout.pointedAt(event, canvas);
    const pixel = layout.pixelAt(x, y);
    const value = valueText(plane.words[pixel], choice.view, target);
    byId("readout").textContent = `${x}, ${y} is ${value}, ${paintersText(scene, pixel)}`;
  };
  canvas.onclick = (event) => {
    scene.pick({ tab: "pixel", picked: { ...here, pixel: layout.pixelAt(...layout.pointedAt(event, canvas)) } });
  };
}

/**
 * @param {Scene} scene
 * @param {Buffers} buffers
 * @returns {Promise<void>}
 */
export async function showTarget(scene, buffers) {
  const { frame, draw, choice } = scene;
  const exists = draw && (choice.view !== "stencil" || frame.targets[draw.target].hasStencil);
  const plane = exists ? await buffers.after(choice.step, choice.view === "color" ? "color" : "depth") : null;
  markCurrent(byId("views"), VIEWS.indexOf(choice.view), "aria-pressed");
  byId("draw-name").textContent = draw ? `Draw ${draw.number}` : "No draws";
  byId("draw-place").replaceChildren(...(draw ? [verdictLink({ ...scene, draw }), ` · ${draw.place}`] : []));
  byId("readout").textContent = HINT;
  byId("stage").hidden = !plane;
  if (!draw) return byId("buffer").replaceChildren();
  if (plane) await showPlane({ ...scene, draw }, plane);
  else byId("buffer").replaceChildren(make("strong", {}, `This draw has no ${VIEW_NAMES[choice.view]} buffer`));
}
