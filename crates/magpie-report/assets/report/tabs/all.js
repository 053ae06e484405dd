// The tabs, in the order of their keys.

/** @import {DrawScene, Scene, TabContent} from "../scene.js" */
import { remark } from "../../shared/dom.js";
import { costTab } from "./cost.js";
import { findingsTab } from "./findings.js";
import { pixelTab } from "./pixel.js";
import { shaderTab } from "./shader.js";
import { stateTab } from "./state.js";
import { texturesTab } from "./textures.js";
import { verticesTab } from "./vertices.js";
import { whyTab } from "./why.js";

/**
 * @param {(scene: DrawScene) => TabContent} tab
 * @returns {(scene: Scene) => TabContent}
 */
function ofDraw(tab) {
  return ({ draw, ...rest }) => (draw ? tab({ draw, ...rest }) : [remark("This frame has no draws.")]);
}

/** @type {{id: string, name: string, content: (scene: Scene) => TabContent}[]} */
export const TABS = [
  { id: "state", name: "State", content: ofDraw(stateTab) },
  { id: "textures", name: "Textures", content: ofDraw(texturesTab) },
  { id: "shader", name: "Shader", content: ofDraw(shaderTab) },
  { id: "findings", name: "Findings", content: findingsTab },
  { id: "cost", name: "Cost", content: ofDraw(costTab) },
  { id: "why", name: "Why", content: ofDraw(whyTab) },
  { id: "vertices", name: "Vertices", content: ofDraw(verticesTab) },
  { id: "pixel", name: "Pixel", content: pixelTab },
];
