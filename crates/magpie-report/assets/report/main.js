// Opens the report, and connects its keys and controls.

/** @import {Index} from "./data.js" */
import { readJson } from "../shared/blobs.js";
import { byId, make } from "../shared/dom.js";
import { VIEWS } from "./choice.js";
import { frameNumbered } from "./data.js";
import { ReportPage, showNotice } from "./page.js";
import { TABS } from "./tabs/all.js";
import { isPressed } from "./viewer.js";
import { zoomBy } from "./zoom.js";

/** @typedef {Map<string, () => void>} Keys What each key does, by its name in lower case. */

const PAGE_OF_DRAWS = 20;

/**
 * @param {ReportPage} page
 * @returns {Keys}
 */
function movementKeys(page) {
  const { frames } = page.index;
  /** @type {(count: number) => void} */
  const moveFrames = (count) =>
    page.move({ frame: frames[frames.indexOf(page.choice.frame) + count] ?? page.choice.frame });
  return new Map([
    ["arrowup", () => page.moveRows(-1)],
    ["arrowdown", () => page.moveRows(1)],
    ["pageup", () => page.moveRows(-PAGE_OF_DRAWS)],
    ["pagedown", () => page.moveRows(PAGE_OF_DRAWS)],
    ["home", () => page.moveRows(-Infinity)],
    ["end", () => page.moveRows(Infinity)],
    ["arrowleft", () => moveFrames(-1)],
    ["arrowright", () => moveFrames(1)],
    ["/", () => byId("filter").focus()],
  ]);
}

/**
 * @param {ReportPage} page
 * @returns {Keys} The key of each button.
 */
function connectButtons(page) {
  for (const [at, { id, name }] of TABS.entries()) {
    const [onclick, key] = [() => page.move({ tab: id }), `${at + 1}`];
    const tab = make("button", { type: "button", role: "tab", title: `Key ${key}`, onclick }, name);
    tab.setAttribute("aria-keyshortcuts", key);
    byId("tabs").append(tab);
  }
  for (const view of VIEWS) byId(`view-${view}`).onclick = () => page.move({ view });
  for (const id of ["wireframe", "highlight", "alpha"]) {
    byId(id).onclick = () => {
      byId(id).ariaPressed = String(!isPressed(id));
      page.refresh();
    };
  }
  for (const [id, factor] of Object.entries({ "zoom-in": 2, "zoom-out": 1 / 2 })) {
    byId(id).onclick = () => {
      zoomBy(factor);
      page.refresh();
    };
  }
  const buttons = [...document.querySelectorAll("button")].filter((it) => it.hasAttribute("aria-keyshortcuts"));
  return new Map(buttons.map((button) => [button.getAttribute("aria-keyshortcuts") ?? "", () => button.click()]));
}

/**
 * @param {Keys} keys
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function handleKey(keys, event) {
  const { target, key } = event;
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
    // These leave a field, so that the arrows step through draws again.
    if (target instanceof HTMLInputElement && (key === "Enter" || key === "Escape")) byId("draws").focus();
    return;
  }
  const action = keys.get(key.toLowerCase());
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

/**
 * @param {Index} index
 * @returns {void}
 */
function openReport(index) {
  const page = new ReportPage(index);
  const keys = new Map([...movementKeys(page), ...connectButtons(page)]);
  const field = /** @type {HTMLInputElement} */ (byId("frame"));
  field.onchange = () => {
    const frame = frameNumbered(index, field.valueAsNumber);
    if (frame) page.pick({ frame });
    else page.refuse(`frame ${field.value}`);
  };
  addEventListener("keydown", (event) => handleKey(keys, event));
  addEventListener("hashchange", () => page.followAddress());
  addEventListener("resize", () => page.refresh());
  page.followAddress();
}

/** @type {Index} */
const reportIndex = await readJson(Number(byId("main").dataset.index));
if (reportIndex.frames.length > 0) openReport(reportIndex);
else showNotice("This report has no frames.");
