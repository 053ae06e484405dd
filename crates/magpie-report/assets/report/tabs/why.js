// How far a draw gets down the pipeline and, if it does not show, why.

/** @import {Counts} from "../data.js" */
/** @import {DrawScene} from "../scene.js" */
import { make, paragraph, withBar } from "../../shared/dom.js";
import { registersNamed, registerTable, stateAt } from "./state.js";

/**
 * @param {string} name
 * @param {number} count
 * @param {number} whole
 * @param {string} className
 * @returns {HTMLElement}
 */
function countRow(name, count, whole, className = "") {
  const bar = withBar(make("td", { className: "bar" }), count, whole);
  return make("tr", { className }, make("th", {}, name), bar, make("td", {}, count.toLocaleString("en")));
}

/**
 * @param {Counts} counts
 * @returns {HTMLElement}
 */
function countsTable({ vertices, triangles, dropped, fragments, rejected, written, visible }) {
  return make(
    "table",
    { className: "stages" },
    countRow("Vertices", vertices, vertices),
    countRow("Triangles", triangles, triangles),
    ...dropped.map(([cause, count]) => countRow(cause, count, triangles, "lost")),
    countRow("Fragments", fragments, fragments),
    ...rejected.map(([test, count]) => countRow(`fail the ${test} test`, count, fragments, "lost")),
    countRow("Pixels written", written, fragments),
    countRow("Pixels visible at the end", visible, fragments),
  );
}

/**
 * @param {DrawScene} scene
 * @returns {HTMLElement[]}
 */
export function whyTab(scene) {
  const { counts, loss } = scene.frame.verdicts[scene.choice.step];
  if (!loss) return [make("h3", { className: "good" }, "This draw shows"), countsTable(counts)];
  return [
    make("h3", { className: "warning" }, `This draw does not show: ${loss.cause}`),
    paragraph(`${loss.message}.`, "sentence"),
    paragraph(loss.remedy, "remedy"),
    registerTable(registersNamed(stateAt(scene), loss.registers)),
    countsTable(counts),
  ];
}
