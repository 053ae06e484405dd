// The list of a frame's draws. A frame can have tens of thousands, so only the rows in view exist.

/** @import {Frame, Index} from "./data.js" */
/** @import {Listing} from "./draw-order.js" */
import { byId, counted, make, markCurrent, withBar } from "../shared/dom.js";
import { worstOf } from "./data.js";
import { ANY_CAUSE, ANY_FINDING, labelsOf, listedSteps } from "./draw-order.js";

const ROW_HEIGHT = 22;
/** Rows beyond each end of the view, so that scrolling shows no gap. */
const SPARE_ROWS = 20;

export class DrawList {
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Listing} */
  #listing = { column: "draw", only: "", text: "" };
  /** @type {number[]} */
  #steps = [];
  #current = 0;
  #longest = 0;
  #box = byId("draws");
  #index;
  #pick;

  /**
   * @param {Index} index
   * @param {(step: number) => void} pick
   */
  constructor(index, pick) {
    this.#index = index;
    this.#pick = pick;
    this.#box.addEventListener("scroll", () => this.#makeRows());
    new ResizeObserver(() => this.#makeRows()).observe(this.#box);
    for (const [at, header] of byId("columns").querySelectorAll("button").entries()) {
      header.onclick = () => {
        markCurrent(byId("columns"), at, "aria-pressed");
        this.#change({ column: header.value });
      };
    }
    const [text, only] = /** @type {HTMLInputElement[]} */ ([byId("filter"), byId("only")]);
    text.oninput = () => this.#change({ text: text.value });
    only.onchange = () => {
      only.blur();
      this.#change({ only: only.value });
    };
  }

  /**
   * @param {Frame} frame
   * @param {number} step
   * @returns {void}
   */
  show(frame, step) {
    this.#current = step;
    if (frame !== this.#frame) {
      this.#frame = frame;
      this.#longest = frame.draws.reduce((most, draw) => Math.max(most, draw.cost?.time ?? 0), 0);
      this.#offerFilters(frame);
      this.#change({});
    }
    const row = this.#steps.indexOf(step);
    if (row >= 0) {
      const [top, box] = [row * ROW_HEIGHT, this.#box];
      const nearest = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight));
      // A step scrolls as little as it can. After a jump, the draws on both sides are of interest.
      const isJump = Math.abs(nearest - box.scrollTop) > 2 * ROW_HEIGHT;
      box.scrollTop = isJump ? top - box.clientHeight / 2 : nearest;
    }
    this.#box.setAttribute("aria-activedescendant", row >= 0 ? `draw-${frame.draws[step].number}` : "");
    this.#makeRows();
  }

  /**
   * @param {number} step
   * @param {number} rows
   * @returns {number} The draw that is listed so many rows on from `step`, as far as there are any.
   */
  stepFrom(step, rows) {
    const [steps, row] = [this.#steps, this.#steps.indexOf(step)];
    return steps[Math.max(0, Math.min(steps.length - 1, row + rows))] ?? step;
  }

  /**
   * @param {Partial<Listing>} change
   * @returns {void}
   */
  #change(change) {
    Object.assign(this.#listing, change);
    if (!this.#frame) return;
    const all = this.#frame.draws.length;
    this.#steps = listedSteps(this.#index, this.#frame, this.#listing);
    byId("listed").textContent = this.#steps.length < all ? `${this.#steps.length} of ${counted(all, "draw")}` : "";
    byId("rows").style.height = `${this.#steps.length * ROW_HEIGHT}px`;
    this.#box.scrollTop = 0;
    this.#makeRows();
  }

  /**
   * @param {Frame} frame
   * @returns {void}
   */
  #offerFilters(frame) {
    const { only } = this.#listing;
    const labels = frame.draws.flatMap((_, step) => labelsOf(this.#index, frame, step)).sort();
    const names = new Map([
      ["", "All draws"],
      [ANY_FINDING, "With a finding"],
      [ANY_CAUSE, "Not showing"],
    ]);
    const values = [...new Set([...names.keys(), ...labels, only])];
    const options = values.map((value) =>
      make("option", { value, selected: value === only }, names.get(value) ?? value),
    );
    byId("only").replaceChildren(...options);
  }

  /** @returns {void} */
  #makeRows() {
    const frame = this.#frame;
    if (!frame) return;
    const first = Math.max(0, Math.floor(this.#box.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(this.#box.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    byId("rows").style.paddingTop = `${first * ROW_HEIGHT}px`;
    byId("rows").replaceChildren(...this.#steps.slice(first, first + count).map((step) => this.#row(frame, step)));
  }

  /**
   * @param {Frame} frame
   * @param {number} step
   * @returns {HTMLElement}
   */
  #row({ draws, verdicts }, step) {
    const { number, cost, target, findings } = draws[step];
    const { counts, loss } = verdicts[step];
    const found = findings.flatMap((at) => this.#index.findings[at] ?? []);
    const [severity, title] = [worstOf(found), found.map(({ code }) => code).join(", ")];
    const row = make(
      "div",
      { className: "row", role: "option", id: `draw-${number}`, onclick: () => this.#pick(step) },
      make("span", { className: severity, title }, `${number}${severity && " ●"}`),
      make("span", {}, `${counts.vertices}`),
      make("span", { className: loss ? "warning" : "" }, loss?.cause ?? `${counts.visible}`),
      withBar(make("span", { className: "bar" }, cost?.time.toFixed(1) ?? ""), cost?.time ?? 0, this.#longest),
    );
    row.style.height = `${ROW_HEIGHT}px`;
    row.ariaSelected = String(step === this.#current);
    row.classList.toggle("new-target", step > 0 && target !== draws[step - 1].target);
    return row;
  }
}
