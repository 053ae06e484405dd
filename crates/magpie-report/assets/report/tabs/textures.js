// The textures that a draw samples.

/** @import {Texture} from "../data.js" */
/** @import {DrawScene} from "../scene.js" */
import { addressText, byId, hex, make, remark } from "../../shared/dom.js";
import { Layout, paint } from "../../shared/paint.js";
import { Plane, readPlane } from "../../shared/plane.js";
import { registerTable, stateAt } from "./state.js";

const CUBE_FACES = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];

/**
 * @param {DrawScene} scene
 * @param {Texture} texture
 * @param {Plane} face
 * @returns {HTMLCanvasElement}
 */
function faceCanvas({ frame, pick }, { unit, address }, face) {
  const [canvas, layout] = [make("canvas", { className: "picture" }), new Layout(face)];
  paint(canvas, face, layout);
  canvas.onmousemove = (event) => {
    const [x, y] = layout.pointedAt(event, canvas);
    byId("readout").textContent = `${x}, ${y} of texture ${unit} is #${hex(face.words[layout.pixelAt(x, y)], 8)}`;
  };
  const target = frame.targets.findIndex(({ color, width }) => color === address && width === face.width);
  canvas.onclick = (event) => {
    const pixel = layout.pixelAt(...layout.pointedAt(event, canvas));
    const picture = target < 0 ? "texture" : `${target}`;
    pick({ tab: "pixel", picked: { frame: frame.summary.number, picture, pixel } });
  };
  return canvas;
}

/**
 * @param {DrawScene} scene
 * @param {Texture} texture
 * @returns {Promise<HTMLElement[]>}
 */
async function textureSection(scene, texture) {
  const { unit, address, faces, picture } = texture;
  const [all, height] = [await readPlane(picture), picture.height / faces];
  const figures = Array.from({ length: faces }, (_, number) => {
    const face = new Plane(picture.width, height, "color");
    face.words.set(all.words.subarray(number * face.words.length, (number + 1) * face.words.length));
    const label = faces > 1 ? [make("figcaption", {}, CUBE_FACES[number])] : [];
    return make("figure", {}, faceCanvas(scene, texture, face), ...label);
  });
  const isSetting = (/** @type {string} */ name) => name.startsWith(`TEXUNIT${unit}_`) && !name.includes("ADDR");
  const kind = faces > 1 ? "a cube map of " : "";
  return [
    make("h3", {}, `Texture ${unit}: ${kind}${picture.width}×${height} at ${addressText(address)}`),
    make("div", { className: faces > 1 ? "texture cube" : "texture" }, ...figures),
    registerTable(stateAt(scene).filter(({ slot }) => isSetting(slot.name))),
  ];
}

/**
 * @param {DrawScene} scene
 * @returns {Promise<HTMLElement[]>}
 */
export async function texturesTab(scene) {
  const sections = await Promise.all(scene.draw.textures.map((texture) => textureSection(scene, texture)));
  return sections.length > 0 ? sections.flat() : [remark("This draw samples no texture from memory.")];
}
