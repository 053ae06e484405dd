// Keeps the page and its address in step with what the reader has chosen.

/** @import {Choice} from "./choice.js" */
/** @import {Index} from "./data.js" */
import { byId, centreIn, markCurrent } from "../shared/dom.js";
import { Buffers } from "./buffers.js";
import { addressOf, choiceAt, openingChoice } from "./choice.js";
import { readFrame } from "./data.js";
import { DrawList } from "./draw-list.js";
import { ringScreens, showScreens } from "./screens.js";
import { TABS } from "./tabs/all.js";
import { listFrames, markFrame } from "./timeline.js";
import { showTarget } from "./viewer.js";

/**
 * @param {string} text Nothing takes the notice away.
 * @returns {void}
 */
export function showNotice(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
}

export class ReportPage {
  /** @type {Buffers | undefined} Those of the frame on show. */
  #buffers;
  #shownTab = "";
  #isRendering = false;
  #isStale = false;
  #draws;

  /** @param {Index} index */
  constructor(index) {
    this.index = index;
    this.choice = openingChoice(index);
    this.#draws = new DrawList(index, (step) => this.pick({ step }));
    listFrames(index, (frame) => this.pick({ frame }));
  }

  /**
   * Makes a choice that Back undoes.
   * @param {Partial<Choice>} change
   * @returns {void}
   */
  pick(change) {
    const before = addressOf(this.choice);
    this.#choose({ focus: null, ...change });
    if (addressOf(this.choice) !== before) history.pushState(null, "", addressOf(this.choice));
  }

  /**
   * Makes a choice that Back passes over, such as a step with an arrow key.
   * @param {Partial<Choice>} change
   * @returns {void}
   */
  move(change) {
    this.#choose({ focus: null, ...change });
  }

  /**
   * Moves up or down the list of draws, as it is sorted and filtered.
   * @param {number} rows
   * @returns {void}
   */
  moveRows(rows) {
    const { frame, step } = this.choice;
    // While a frame is being unpacked, the list is still that of the frame before.
    const isListed = this.#buffers?.frame.summary === frame;
    this.move({ step: isListed ? this.#draws.stepFrom(step, rows) : step + rows });
  }

  /** @returns {void} */
  followAddress() {
    const choice = choiceAt(this.index, location.hash);
    if ("missing" in choice) this.refuse(choice.missing);
    else this.#choose(choice);
  }

  /**
   * Stays where it is, and says that something is not there.
   * @param {string} missing
   * @returns {void}
   */
  refuse(missing) {
    const { frames } = this.index;
    const drawn = frames.filter(({ draws }) => draws > 0);
    const last = drawn.at(-1);
    const draws = last ? `draws ${drawn[0].firstDraw} to ${last.firstDraw + last.draws - 1}` : "no draws";
    showNotice(
      `Not in this report: ${missing}. It has frames ${frames[0].number} to ${frames.at(-1)?.number}, and ${draws}.`,
    );
    markFrame(this.index, this.choice.frame);
    this.refresh();
  }

  /** @returns {void} */
  refresh() {
    this.#isStale = true;
    if (!this.#isRendering) void this.#catchUp();
  }

  /**
   * @param {Partial<Choice>} change
   * @returns {void}
   */
  #choose(change) {
    const choice = { ...this.choice, ...change };
    this.choice = { ...choice, step: Math.max(0, Math.min(choice.frame.draws - 1, choice.step)) };
    showNotice("");
    this.refresh();
  }

  /**
   * Renders until the page is current. A held key thus skips draws, and never queues them.
   * @returns {Promise<void>}
   */
  async #catchUp() {
    this.#isRendering = true;
    byId("main").ariaBusy = "true";
    try {
      while (this.#isStale) {
        this.#isStale = false;
        await this.#render(this.choice);
      }
      if (byId("notice").hidden) history.replaceState(null, "", addressOf(this.choice));
    } catch (error) {
      showNotice(`This view cannot be shown: ${error instanceof Error ? error.message : error}.`);
    } finally {
      this.#isRendering = false;
      byId("main").ariaBusy = "false";
    }
  }

  /**
   * @param {Choice} choice
   * @returns {Promise<void>}
   */
  async #render(choice) {
    const [frame, pick] = [await readFrame(choice.frame), this.pick.bind(this)];
    if (this.#buffers?.frame !== frame) {
      markFrame(this.index, choice.frame);
      await showScreens(frame, pick);
      this.#buffers = new Buffers(frame);
    }
    const scene = { index: this.index, choice, frame, draw: frame.draws.at(choice.step), pick };
    this.#draws.show(frame, choice.step);
    ringScreens(scene);
    await showTarget(scene, this.#buffers);

    const [tab, panel] = [TABS.find(({ id }) => id === choice.tab) ?? TABS[0], byId("tab")];
    markCurrent(byId("tabs"), TABS.indexOf(tab), "aria-selected");
    panel.replaceChildren(...(await tab.content(scene)));
    if (tab.id !== this.#shownTab) panel.scrollTo(0, 0);
    this.#shownTab = tab.id;
    const focus = panel.querySelector(".focus");
    if (focus) centreIn(panel, focus);
  }
}
