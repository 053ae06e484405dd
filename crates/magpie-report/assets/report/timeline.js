// The totals at the top of the page, and the strip of frames.

/** @import {Index, Summary} from "./data.js" */
import { byId, centreIn, counted, duration, make, markCurrent, withBar } from "../shared/dom.js";
import { worstOf } from "./data.js";

/**
 * @param {Summary} frame
 * @returns {boolean}
 */
function isBlank({ draws, lost }) {
  return draws > 0 && lost === draws;
}

/**
 * @param {Summary} frame
 * @returns {string}
 */
function frameText(frame) {
  const { draws, cost } = frame;
  const hang = cost?.hang ? `, hangs a console: ${cost.hang}` : "";
  const time = cost?.drawing ? `, ${duration(cost.drawing)} on a console (lists ${duration(cost.lists ?? 0)})` : "";
  return counted(draws, "draw") + (isBlank(frame) ? " (none shows)" : "") + hang + time;
}

/**
 * @param {Index} index
 * @returns {void}
 */
function showTotals({ frames, findings }) {
  const draws = frames.reduce((sum, frame) => sum + frame.draws, 0);
  const blank = frames.filter(isBlank).length;
  const className = worstOf(findings) || (blank > 0 ? "" : "good");
  const found = make("span", { className }, counted(findings.length, "finding"));
  byId("summary").append(`${counted(frames.length, "frame")} · ${counted(draws, "draw")} · `, found);
  if (blank === 0) return;
  byId("summary").append(" · ", make("span", { className: "warning" }, `no draw shows in ${counted(blank, "frame")}`));
}

/**
 * @param {Index} index
 * @param {(frame: Summary) => void} pick
 * @returns {void}
 */
export function listFrames(index, pick) {
  const { frames, findings } = index;
  showTotals(index);
  Object.assign(byId("frame"), { min: frames[0].number, max: frames.at(-1)?.number });
  const longest = frames.reduce((most, frame) => Math.max(most, frame.cost?.drawing ?? 0), 0);
  for (const frame of frames) {
    const own = findings.filter((finding, at) => finding.frame === frame.number || frame.findings.includes(at));
    const bar = make("button", {
      type: "button",
      title: `Frame ${frame.number}: ${frameText(frame)}`,
      className: frame.cost?.hang ? "error" : worstOf(own) || (isBlank(frame) ? "warning" : "plain"),
      tabIndex: -1,
      onclick: () => pick(frame),
    });
    byId("frames").append(withBar(bar, frame.cost?.drawing ?? longest, longest));
  }
}

/**
 * @param {Index} index
 * @param {Summary} frame
 * @returns {void}
 */
export function markFrame({ frames }, frame) {
  const strip = byId("frames");
  Object.assign(byId("frame"), { value: frame.number });
  byId("frame-cost").textContent = frameText(frame);
  markCurrent(strip, frames.indexOf(frame), "aria-current");
  centreIn(strip, strip.children[frames.indexOf(frame)]);
}
