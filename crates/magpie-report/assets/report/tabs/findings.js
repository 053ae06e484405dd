// The dump's findings, with those of the chosen draw first.

/** @import {Finding} from "../data.js" */
/** @import {Scene} from "../scene.js" */
import { counted, make, paragraph, remark } from "../../shared/dom.js";
import { placeOfDraw } from "../choice.js";
import { frameNumbered } from "../data.js";
import { drawLink, linkTo } from "../scene.js";

const MOST_DRAWS_LINKED = 12;

/**
 * @param {Scene} scene
 * @param {Finding} finding
 * @returns {HTMLElement}
 */
function placeLink(scene, { draw, frame: number, place }) {
  if (draw !== null) return drawLink(scene, draw, place);
  const frame = frameNumbered(scene.index, number);
  return frame ? linkTo(scene, { frame, step: 0 }, place) : make("span", {}, place);
}

/**
 * @param {Scene} scene
 * @param {number} number
 * @returns {(HTMLElement | string)[]} A link to the register or the instruction, at a draw that has the finding.
 */
function subjectLink(scene, number) {
  const { index, frame, draw } = scene;
  const { subject, instruction, draw: first } = index.findings[number];
  if (!subject) return [];
  const nearest = [draw, ...frame.draws].find((it) => it?.findings.includes(number));
  const place = placeOfDraw(index, nearest?.number ?? first ?? -1);
  if (!place || !(instruction || index.slots.some(({ name }) => name === subject))) return [`, ${subject}`];
  return [
    ", ",
    linkTo(scene, { ...place, tab: instruction ? "shader" : "state", focus: instruction ?? subject }, subject),
  ];
}

/**
 * @param {Scene} scene
 * @param {number} number
 * @returns {HTMLElement[]}
 */
function repeatsOf(scene, number) {
  const { count } = scene.index.findings[number];
  if (count === 1) return [];
  const draws = scene.frame.draws.filter(({ findings }) => findings.includes(number));
  const line = make("p", {}, `${counted(count, "time")} in all.`, draws.length > 0 ? " In this frame:" : "");
  for (const draw of draws.slice(0, MOST_DRAWS_LINKED))
    line.append(" ", drawLink(scene, draw.number, `${draw.number}`));
  if (draws.length > MOST_DRAWS_LINKED) line.append(` and ${draws.length - MOST_DRAWS_LINKED} more`);
  return [line];
}

/**
 * @param {Scene} scene
 * @param {number} number
 * @returns {HTMLElement}
 */
function findingCard(scene, number) {
  const finding = scene.index.findings[number];
  return make(
    "article",
    { className: `finding ${finding.severity}` },
    make("code", {}, `${finding.severity}[${finding.code}]`),
    paragraph(finding.message),
    make("p", {}, placeLink(scene, finding), ...subjectLink(scene, number)),
    ...repeatsOf(scene, number),
    remark(`On a console: ${finding.effect}`),
    remark(`Help: ${finding.remedy}`),
  );
}

/**
 * @param {Scene} scene
 * @returns {HTMLElement[]}
 */
export function findingsTab(scene) {
  const { findings } = scene.index;
  const isError = (/** @type {number} */ number) => Number(findings[number].severity === "error");
  const all = [...findings.keys()].sort((first, second) => isError(second) - isError(first));
  const own = all.filter((number) => scene.draw?.findings.includes(number));
  const others = all.filter((number) => !own.includes(number));
  /** @type {(title: string, numbers: number[]) => HTMLElement[]} */
  const section = (title, numbers) =>
    numbers.length > 0 ? [make("h3", {}, title), ...numbers.map((number) => findingCard(scene, number))] : [];
  const sections = [...section("At this draw", own), ...section("Elsewhere in the dump", others)];
  return sections.length > 0 ? sections : [remark("No findings.")];
}
