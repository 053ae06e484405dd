// A draw's shaders as assembly, with their uniforms.

/** @import {ListingLine} from "../data.js" */
/** @import {DrawScene} from "../scene.js" */
import { readJson } from "../../shared/blobs.js";
import { make, remark } from "../../shared/dom.js";
import { registerTable, SHADER_UNITS, stateAt, uniformTable } from "./state.js";

/**
 * @param {DrawScene} scene
 * @param {string} unit
 * @param {ListingLine[]} lines
 * @returns {HTMLElement} The code, in which the instructions of the draw's findings are marked.
 */
function listingOf({ index, draw, choice }, unit, lines) {
  const findings = draw.findings.flatMap((number) => index.findings[number] ?? []);
  const rows = lines.map(({ word, text }) => {
    const finding = findings.find(({ instruction }) => instruction === `${unit}-${word}`);
    const number = make("span", { className: "muted" }, `${word ?? ""}`.padStart(4));
    const row = make("div", { className: finding?.severity ?? "" }, number, ` ${text}`);
    if (finding) row.append(`  ← ${finding.code}`);
    row.classList.toggle("focus", choice.focus === `${unit}-${word}`);
    return row;
  });
  return rows.length > 0 ? make("pre", {}, ...rows) : remark("No code has been uploaded.");
}

/**
 * @param {DrawScene} scene
 * @returns {Promise<HTMLElement[]>}
 */
export async function shaderTab(scene) {
  const state = stateAt(scene);
  const sections = scene.draw.shaders.map(async (blob, unit) => {
    const settings = new RegExp(`^${["VSH", "GSH"][unit]}_(ENTRYPOINT|BOOLUNIFORM)`);
    return [
      make("h3", {}, ["Vertex shader", "Geometry shader"][unit]),
      registerTable(state.filter(({ slot }) => settings.test(slot.name))),
      uniformTable(state, unit),
      listingOf(scene, SHADER_UNITS[unit], await readJson(blob)),
    ];
  });
  return (await Promise.all(sections)).flat();
}
