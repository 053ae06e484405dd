// What each tab shows of a draw.

/** @import {Draw, Finding, Frame, Index} from "./data.js" */
import { openBlob } from "./data.js";
import { counted, duration, hex, make, remark, withBar } from "./dom.js";
import { unpackPicture } from "./pixels.js";
import { registerGroups, registerTable, stateAt, uniformTable } from "./state.js";

/**
 * @typedef {{index: Index, frame: Frame, step: number, draw: Draw | undefined}} Selection
 * @typedef {Selection & {draw: Draw}} DrawSelection
 * @typedef {HTMLElement[] | Promise<HTMLElement[]>} Content
 */

/**
 * @param {DrawSelection} selection
 * @returns {Content}
 */
function statePanel({ index, frame, step }) {
  return registerGroups(stateAt(index.slots, frame, step));
}

/**
 * @param {DrawSelection} selection
 * @returns {Promise<HTMLElement[]>}
 */
async function texturesPanel({ index, frame, step, draw }) {
  const state = stateAt(index.slots, frame, step);
  const units = draw.textures.map(async ({ unit, address, picture }) => [
    make("h3", {}, `Texture ${unit}: ${picture.width}×${picture.height} at 0x${hex(address, 8)}`),
    make("div", { className: "texture" }, (await unpackPicture(picture)).canvas),
    registerTable(state.filter(({ slot }) => slot.name.startsWith(`TEXUNIT${unit}_`) && !slot.name.includes("ADDR"))),
  ]);
  return units.length > 0 ? (await Promise.all(units)).flat() : [remark("This draw samples no texture from memory.")];
}

/**
 * @param {DrawSelection} selection
 * @returns {Promise<HTMLElement[]>}
 */
async function shaderPanel({ index, frame, step, draw }) {
  const state = stateAt(index.slots, frame, step);
  const units = draw.shaders.map(async (blob, unit) => {
    const settings = new RegExp(`^${"VG"[unit]}SH_(ENTRYPOINT|BOOLUNIFORM)`);
    return [
      make("h3", {}, ["Vertex shader", "Geometry shader"][unit]),
      registerTable(state.filter(({ slot }) => settings.test(slot.name))),
      uniformTable(state, unit),
      make("pre", {}, (await openBlob(blob).text()) || "No code has been uploaded."),
    ];
  });
  return (await Promise.all(units)).flat();
}

/**
 * @param {Finding} finding
 * @param {Index} index
 * @returns {HTMLElement}
 */
function findingCard(finding, index) {
  const href = finding.draw === null ? `#frame=${finding.frame}` : `#draw=${finding.draw}`;
  const isInReport = index.frames.some((frame) => frame.number === finding.frame);
  const subject = finding.subject ? `, ${finding.subject}` : "";
  const repeats = finding.count > 1 ? ` (${counted(finding.count, "time")} in all)` : "";
  return make(
    "article",
    { className: `finding ${finding.severity}` },
    make("code", {}, `${finding.severity}[${finding.code}]`),
    make("p", {}, finding.message),
    make("p", {}, make("a", isInReport ? { href } : {}, finding.place), subject, repeats),
    remark(`On a console: ${finding.effect}`),
    remark(`Help: ${finding.remedy}`),
  );
}

/**
 * @param {Selection} selection
 * @returns {Content}
 */
function findingsPanel({ index, draw }) {
  const own = index.findings.filter((finding) => finding.draw === draw?.number);
  const others = index.findings.filter((finding) => !own.includes(finding));
  /** @type {(title: string, findings: Finding[]) => HTMLElement[]} */
  const section = (title, findings) =>
    findings.length > 0 ? [make("h3", {}, title), ...findings.map((finding) => findingCard(finding, index))] : [];
  const sections = [...section("First seen at this draw", own), ...section("Elsewhere in the dump", others)];
  return sections.length > 0 ? sections : [remark("No findings.")];
}

/**
 * @param {DrawSelection} selection
 * @returns {Content}
 */
function costPanel({ index, draw: { cost } }) {
  if (!cost) return [remark("This draw has no time: its list hangs, or timing was off.")];
  const stages = index.stages.map((name, stage) => {
    const bar = withBar(make("td", { className: "bar" }), cost.stages[stage], Math.max(...cost.stages));
    const time = make("td", {}, duration(cost.stages[stage]));
    return make("tr", { className: name === cost.limit ? "limit" : "" }, make("th", {}, name), bar, time);
  });
  const estimates = `The time is an estimate, because no measurement covers: ${cost.estimates.join(", ")}.`;
  return [
    make("h3", {}, `${duration(cost.time)} on a console, limited by ${cost.limit}`),
    make("p", {}, `${cost.hint}.`),
    make("table", { className: "stages" }, ...stages),
    remark("Stages overlap, so the draw takes less than their sum."),
    remark(`${counted(cost.triangles, "triangle")}; ${counted(cost.fragments, "fragment")}, ${cost.hidden} hidden.`),
    ...(cost.estimates.length > 0 ? [remark(estimates)] : []),
  ];
}

/**
 * @param {(selection: DrawSelection) => Content} panel
 * @returns {(selection: Selection) => Content}
 */
function ofDraw(panel) {
  return ({ draw, ...rest }) => (draw ? panel({ draw, ...rest }) : [remark("This frame has no draws.")]);
}

/** @type {{name: string, content: (selection: Selection) => Content}[]} */
export const TABS = [
  { name: "State", content: ofDraw(statePanel) },
  { name: "Textures", content: ofDraw(texturesPanel) },
  { name: "Shader", content: ofDraw(shaderPanel) },
  { name: "Findings", content: findingsPanel },
  { name: "Cost", content: ofDraw(costPanel) },
];
