// The strip of frames and the list of draws.

/** @import {Finding, Frame, Index, Summary} from "./data.js" */
import { byId, counted, duration, make, withBar } from "./dom.js";

/**
 * @param {Finding[]} findings
 * @returns {string} The worst severity among them, or nothing.
 */
function worst(findings) {
  return ["error", "warning", "note"].find((severity) => findings.some((it) => it.severity === severity)) ?? "";
}

/**
 * @param {Summary} summary
 * @returns {string}
 */
function frameText({ draws, cost }) {
  const hang = cost?.hang ? `, hangs a console: ${cost.hang}` : "";
  const time = cost?.drawing ? `, ${duration(cost.drawing)} on a console (lists ${duration(cost.lists ?? 0)})` : "";
  return counted(draws, "draw") + hang + time;
}

/** @param {Index} index */
export function listFrames({ frames, findings }) {
  const draws = frames.reduce((sum, frame) => sum + frame.draws, 0);
  const found = make("span", { className: worst(findings) || "good" }, counted(findings.length, "finding"));
  byId("summary").append(`${counted(frames.length, "frame")} · ${counted(draws, "draw")} · `, found);
  const longest = frames.reduce((most, frame) => Math.max(most, frame.cost?.drawing ?? 0), 0);
  for (const summary of frames) {
    const link = make("a", {
      href: `#frame=${summary.number}`,
      title: `Frame ${summary.number}: ${frameText(summary)}`,
      className: summary.cost?.hang ? "error" : worst(findings.filter((finding) => finding.frame === summary.number)),
      tabIndex: -1,
    });
    byId("frames").append(withBar(link, summary.cost?.drawing ?? longest, longest));
  }
}

/**
 * @param {Index} index
 * @param {Frame} frame
 * @param {(step: number) => void} select
 */
export function listDraws(index, { summary, draws }, select) {
  Object.assign(byId("frame"), {
    value: summary.number,
    min: index.frames[0].number,
    max: index.frames.at(-1)?.number,
  });
  byId("frame-cost").textContent = frameText(summary);
  markCurrent(byId("frames"), index.frames.indexOf(summary), "aria-current");
  const longest = draws.reduce((most, draw) => Math.max(most, draw.cost?.time ?? 0), 0);
  const rows = document.createDocumentFragment();
  for (const [step, { number, vertices, pixels, cost, target }] of draws.entries()) {
    const severity = worst(index.findings.filter((finding) => finding.draw === number));
    const row = make(
      "div",
      { className: "row", role: "option", id: `draw-${number}`, onclick: () => select(step) },
      make("span", { className: severity }, `${number}${severity && " ●"}`),
      make("span", {}, `${vertices}`),
      make("span", { className: pixels > 0 ? "" : "muted" }, `${pixels}`),
      withBar(make("span", { className: "bar" }, cost?.time.toFixed(1) ?? ""), cost?.time ?? 0, longest),
    );
    row.classList.toggle("new-target", step > 0 && target !== draws[step - 1].target);
    rows.append(row);
  }
  byId("draws").replaceChildren(rows);
}

/**
 * Gives one child of a list an attribute, takes it from the others, and brings that child into view.
 * @param {HTMLElement} list
 * @param {number} current
 * @param {string} attribute
 */
export function markCurrent(list, current, attribute) {
  list.querySelector(`[${attribute}="true"]`)?.removeAttribute(attribute);
  list.children[current]?.setAttribute(attribute, "true");
  list.children[current]?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
