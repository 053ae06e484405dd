// The registers and uniforms that a draw sees, with what it changed marked.

/** @import {Slot} from "../data.js" */
/** @import {DrawScene} from "../scene.js" */
import { floatText, make, remark } from "../../shared/dom.js";

/** @typedef {{slot: Slot, parts: string[], before: string[] | null}} Entry A slot's text, and its last if it changed. */

export const SHADER_UNITS = ["vertex", "geometry"];

/** The registers that most often decide what a draw looks like, in the order of the pipeline. */
const MAIN_REGISTERS = [
  "FACECULLING_CONFIG",
  "SCISSORTEST_MODE",
  "TEXUNIT_CONFIG",
  "LIGHTING_ENABLE0",
  "TEXENV0_SOURCE",
  "TEXENV0_COMBINER",
  "FRAGOP_ALPHA_TEST",
  "STENCIL_TEST",
  "DEPTH_COLOR_MASK",
  "BLEND_FUNC",
];

/**
 * The groups that the reader has opened. They stay open from draw to draw.
 * @type {Set<string>}
 */
const openGroups = new Set();

/**
 * @param {DrawScene} scene
 * @returns {Entry[]}
 */
export function stateAt({ index: { slots }, frame, choice: { step } }) {
  const values = [...frame.initial];
  for (const draw of frame.draws.slice(0, step)) {
    for (const [slot, text] of draw.changes) values[slot] = text;
  }
  const changes = new Map(frame.draws[step].changes);
  return slots.map((slot, at) => ({
    slot,
    parts: (changes.get(at) ?? values[at]).split("\t"),
    before: changes.has(at) ? values[at].split("\t") : null,
  }));
}

/**
 * @param {Entry[]} state
 * @param {string[]} names
 * @returns {Entry[]} Those registers in that order, with no change marked.
 */
export function registersNamed(state, names) {
  const entries = names.flatMap((name) => state.find(({ slot }) => slot.name === name) ?? []);
  return entries.map((entry) => ({ ...entry, before: null }));
}

/**
 * @param {Entry} entry
 * @param {number} part
 * @param {string} text
 * @returns {HTMLElement}
 */
function marked({ parts, before }, part, text) {
  const hasChanged = before && before[part] !== parts[part];
  return hasChanged ? make("mark", { title: `was ${before[part]}` }, text) : make("span", {}, text);
}

/**
 * @param {Entry[]} entries
 * @param {string | null} focus The register to point out.
 * @returns {HTMLElement}
 */
export function registerTable(entries, focus = null) {
  const rows = entries.map((entry) => {
    const fields = entry.slot.fields.flatMap((name, at) => {
      const field = marked(entry, at + 1, entry.parts[at + 1]);
      field.prepend(make("span", { className: "muted" }, `${name} `));
      return [field, " "];
    });
    const name = make("th", { title: `${entry.parts[0]}: ${entry.slot.summary}` }, entry.slot.name);
    const value = make("td", {}, ...(fields.length > 0 ? fields : [marked(entry, 0, entry.parts[0])]));
    return make("tr", { className: entry.slot.name === focus ? "focus" : "" }, name, value);
  });
  return make("table", { className: "registers" }, ...rows);
}

/**
 * @param {string} name
 * @param {Entry[]} entries
 * @param {string | null} focus
 * @returns {HTMLElement} A group whose rows are made only when it is open.
 */
function registerGroup(name, entries, focus) {
  if (entries.some(({ slot }) => slot.name === focus)) openGroups.add(name);
  const changed = entries.filter((entry) => entry.before).length;
  const count = make("span", { className: "muted" }, changed > 0 ? ` ${changed} changed` : "");
  const group = make("details", { open: openGroups.has(name) }, make("summary", {}, name, count));
  const fill = () => group.open && group.children.length === 1 && group.append(registerTable(entries, focus));
  group.addEventListener("toggle", () => {
    openGroups[group.open ? "add" : "delete"](name);
    fill();
  });
  fill();
  return group;
}

/**
 * @param {DrawScene} scene
 * @returns {HTMLElement[]}
 */
export function stateTab(scene) {
  const registers = stateAt(scene).filter(({ slot }) => !SHADER_UNITS.includes(slot.group));
  const changed = registers.filter((entry) => entry.before);
  const names = [...new Set(registers.map(({ slot }) => slot.group))];
  const inGroup = (/** @type {string} */ name) => registers.filter(({ slot }) => slot.group === name);
  return [
    make("h3", {}, "Changed since the draw before"),
    changed.length > 0 ? registerTable(changed) : remark("No register."),
    make("h3", {}, "Main settings"),
    registerTable(registersNamed(registers, MAIN_REGISTERS)),
    make("h3", {}, "All registers"),
    ...names.map((name) => registerGroup(name, inGroup(name), scene.choice.focus)),
  ];
}

/**
 * @param {Entry[]} state
 * @param {number} unit 0 for the vertex shader, and 1 for the geometry shader.
 * @returns {HTMLElement}
 */
export function uniformTable(state, unit) {
  const isInUse = (/** @type {Entry} */ entry) => entry.before || entry.parts.some((part) => Number(part) !== 0);
  const rows = state
    .filter((entry) => entry.slot.group === SHADER_UNITS[unit] && isInUse(entry))
    .map((entry) => {
      const short = entry.parts.map((part) => (Number.isFinite(Number(part)) ? floatText(Number(part)) : part));
      const cells = short.map((text, part) => make("td", {}, marked(entry, part, text)));
      return make("tr", {}, make("th", {}, entry.slot.name), ...cells);
    });
  return rows.length > 0 ? make("table", { className: "uniforms" }, ...rows) : remark("Every float uniform is zero.");
}
