// A draw's vertices, before and after its vertex shader.

/** @import {DrawScene} from "../scene.js" */
import { counted, floatText, make, remark } from "../../shared/dom.js";
import { readVertices } from "../geometry.js";

/**
 * @param {DrawScene} scene
 * @returns {Promise<HTMLElement[]>}
 */
export async function verticesTab({ frame, draw }) {
  const { listed, total, inputs, outputs, hasPosition } = draw.vertices;
  if (total === 0) return [remark("This draw has no vertices, or its shader does not end.")];
  /** @type {(name: string, length: number) => string[]} */
  const numbered = (name, length) => Array.from({ length }, (_, number) => `${name} ${number}`);
  const names = [
    ...(hasPosition ? ["Clip position"] : []),
    ...numbered("Attribute", inputs),
    ...numbered("Output", outputs),
  ];
  const head = make("tr", {}, make("th", {}, "Index"), ...names.map((name) => make("th", { colSpan: 4 }, name)));
  const rows = (await readVertices(frame, draw)).map(({ index, vectors }) =>
    make("tr", {}, make("th", {}, `${index}`), ...vectors.flat().map((value) => make("td", {}, floatText(value)))),
  );
  const rest = `The report keeps the first ${listed}. \`magpie extract FILE --draw ${draw.number}\` writes them all.`;
  return [
    make("h3", {}, counted(total, "vertex", "vertices")),
    ...(listed < total ? [remark(rest)] : []),
    make("table", { className: "vertices" }, head, ...rows),
  ];
}
