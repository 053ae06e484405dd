// Keeps the page in step with the frame, draw and tab that the reader has chosen.

/** @import {Frame} from "./data.js" */
import { readFrame, readIndex } from "./data.js";
import { byId, make } from "./dom.js";
import { listDraws, listFrames, markCurrent } from "./lists.js";
import { TABS } from "./panels.js";
import { Targets } from "./pixels.js";
import { isPressed, screenFigures, showTarget } from "./viewer.js";

const PAGE_OF_DRAWS = 20;

const index = await readIndex();
/** The frame's place in the report, the draw's place in the frame, and the tab. */
const chosen = { frame: 0, step: 0, tab: 0 };
/** @type {{frame: Frame, targets: Targets} | undefined} */
let loaded;
let isRendering = false;
let isStale = false;

/** @param {Partial<typeof chosen>} change */
function choose(change) {
  Object.assign(chosen, change);
  chosen.frame = Math.max(0, Math.min(index.frames.length - 1, chosen.frame));
  chosen.step = Math.max(0, Math.min(index.frames[chosen.frame].draws - 1, chosen.step));
  isStale = true;
  if (!isRendering) void catchUp();
}

/** Renders until the page is current. A held key thus skips draws, and never queues them. */
async function catchUp() {
  const main = document.querySelector("main");
  isRendering = true;
  main?.setAttribute("aria-busy", "true");
  try {
    while (isStale) {
      isStale = false;
      await render({ ...chosen });
    }
  } finally {
    isRendering = false;
    main?.setAttribute("aria-busy", "false");
  }
}

/** @param {typeof chosen} choice */
async function render({ frame: place, step, tab }) {
  const select = (/** @type {number} */ step) => choose({ step });
  if (loaded?.frame.summary !== index.frames[place]) {
    const frame = await readFrame(index.frames[place]);
    byId("screens").replaceChildren(...(await screenFigures(frame)));
    listDraws(index, frame, select);
    loaded = { frame, targets: new Targets(frame) };
  }
  const { frame, targets } = loaded;
  const draw = frame.draws.at(step);
  showTarget(frame, step, draw ? targets.after(step) : null, select);
  markCurrent(byId("draws"), step, "aria-selected");
  markCurrent(byId("tabs"), tab, "aria-selected");
  byId("draws").setAttribute("aria-activedescendant", draw ? `draw-${draw.number}` : "");
  byId("tab").replaceChildren(...(await TABS[tab].content({ index, frame, step, draw })));
  history.replaceState(null, "", draw ? `#draw=${draw.number}` : `#frame=${frame.summary.number}`);
}

/** @param {number} number A draw's number in the dump. One outside the report is ignored. */
function chooseDraw(number) {
  const frame = index.frames.findIndex(({ firstDraw, draws }) => firstDraw <= number && number < firstDraw + draws);
  choose(frame < 0 ? {} : { frame, step: number - index.frames[frame].firstDraw });
}

/** @param {number} number A frame's number in the dump. */
function chooseFrame(number) {
  choose({ frame: Math.trunc(number) - index.frames[0].number });
}

function followAddress() {
  const [, kind, number] = /^#(draw|frame)=(\d+)$/.exec(location.hash) ?? [];
  (kind === "draw" ? chooseDraw : chooseFrame)(Number(number ?? 0));
}

/** @param {string} id */
function toggle(id) {
  byId(id).ariaPressed = String(!isPressed(id));
  choose({});
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  arrowup: () => choose({ step: chosen.step - 1 }),
  arrowdown: () => choose({ step: chosen.step + 1 }),
  pageup: () => choose({ step: chosen.step - PAGE_OF_DRAWS }),
  pagedown: () => choose({ step: chosen.step + PAGE_OF_DRAWS }),
  home: () => choose({ step: 0 }),
  end: () => choose({ step: Infinity }),
  arrowleft: () => choose({ frame: chosen.frame - 1 }),
  arrowright: () => choose({ frame: chosen.frame + 1 }),
  h: () => toggle("highlight"),
  a: () => toggle("alpha"),
};

for (const [tab, { name }] of TABS.entries()) {
  const show = () => {
    byId("tab").scrollTop = 0;
    choose({ tab });
  };
  KEYS[tab + 1] = show;
  byId("tabs").append(make("button", { type: "button", role: "tab", onclick: show }, name));
}
for (const id of ["highlight", "alpha"]) byId(id).onclick = () => toggle(id);
byId("frame").onchange = ({ target }) => chooseFrame(Number(/** @type {HTMLInputElement} */ (target).value));

addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", followAddress);
listFrames(index);
followAddress();
