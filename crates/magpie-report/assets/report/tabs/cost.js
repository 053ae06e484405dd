// What a draw would cost a console.

/** @import {DrawScene} from "../scene.js" */
import { counted, duration, make, remark, withBar } from "../../shared/dom.js";

/**
 * @param {DrawScene} scene
 * @returns {HTMLElement[]}
 */
export function costTab({ index, draw: { cost } }) {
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
