// Paints the pictures of failed cases, and reads out both values of the pixel under the pointer.

/** @import {View} from "../shared/paint.js" */
/** @import {Plane, StoredPicture} from "../shared/plane.js" */
import { byId, hex, scrollToMiddle } from "../shared/dom.js";
import { Layout, paint, sampleOf, scaledGrey, spanInUse } from "../shared/paint.js";
import { readPlane } from "../shared/plane.js";

/**
 * @typedef {object} Comparison As src/failures.rs writes it.
 * @property {View} view
 * @property {number} bits The width of a depth or a stencil value.
 * @property {StoredPicture} actual
 * @property {StoredPicture | null} expected
 * @property {StoredPicture | null} difference
 */

/**
 * @param {Plane} plane
 * @param {[number, number]} place
 * @param {Comparison} comparison
 * @returns {string}
 */
function pixelText({ width, height, words }, [x, y], { view, bits }) {
  if (x >= width || y >= height) return "outside the picture";
  const word = words[y * width + x];
  if (view === "color") return [24, 16, 8, 0].map((shift) => (word >>> shift) & 0xff).join(", ");
  const value = sampleOf(word, view);
  return view === "depth" ? `0x${hex(value, bits / 4)}` : `${value}`;
}

/**
 * Scrolls all of some boxes when any is scrolled, so that they always show the same pixels.
 * @param {Element[]} boxes
 * @returns {void}
 */
function scrollTogether(boxes) {
  for (const box of boxes) {
    box.addEventListener("scroll", () => {
      for (const other of boxes) other.scrollTo(box.scrollLeft, box.scrollTop);
    });
  }
}

/**
 * @param {HTMLElement} article
 * @returns {Promise<void>}
 */
async function showComparison(article) {
  /** @type {Comparison} */
  const comparison = JSON.parse(article.dataset.comparison ?? "");
  const { view, bits } = comparison;
  const [expected, actual, difference] = await Promise.all(
    [comparison.expected, comparison.actual, comparison.difference].map((picture) => picture && readPlane(picture)),
  );
  const compared = [expected, actual].filter((plane) => plane !== null);
  // Both pictures share one scale, so that equal greys are equal values.
  const shader = view === "color" ? undefined : scaledGrey(view, spanInUse(compared, view, 2 ** bits - 1));
  /** @type {(selector: string, text: string) => void} */
  const write = (selector, text) => article.querySelector(selector)?.replaceChildren(text);

  for (const [name, plane] of Object.entries({ expected, actual, difference })) {
    const canvas = article.querySelector(`.${name} canvas`);
    if (!plane || !(canvas instanceof HTMLCanvasElement)) continue;
    const layout = new Layout(plane);
    paint(canvas, plane, layout, plane === difference ? undefined : shader);
    canvas.parentElement?.style.setProperty("--width", `${plane.width}`);
    canvas.parentElement?.style.setProperty("--height", `${plane.height}`);
    canvas.onmousemove = (event) => {
      const place = layout.pointedAt(event, canvas);
      write(".place", `At ${place.join(", ")}:`);
      if (expected) write(".expected-value", pixelText(expected, place, comparison));
      if (actual) write(".actual-value", pixelText(actual, place, comparison));
    };
    canvas.onclick = (event) => write(".position", layout.pointedAt(event, canvas).join(" "));
  }
  scrollTogether([...article.querySelectorAll(".window")]);
}

/**
 * Scrolls a failure's pictures to the pixel of its command: the largest change, or the last that was clicked.
 * @param {HTMLElement} article
 * @returns {void}
 */
function centreOnPixel(article) {
  const [x, y] = (article.querySelector(".position")?.textContent ?? "0 0").split(" ").map(Number);
  for (const box of article.querySelectorAll(".window")) {
    const canvas = box.querySelector("canvas");
    if (canvas) scrollToMiddle(box, [x / canvas.width, y / canvas.height]);
  }
}

const [swap, zoom] = [byId("swap"), /** @type {HTMLSelectElement} */ (byId("zoom"))];
swap.onclick = () => {
  swap.ariaPressed = String(document.body.classList.toggle("swapped"));
};
zoom.onchange = () => {
  const isZoomed = document.body.classList.toggle("zoomed", zoom.value !== "fit");
  document.body.style.setProperty("--zoom", isZoomed ? zoom.value : "1");
  document.querySelectorAll("article").forEach(centreOnPixel);
};
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key.toLowerCase() === "s" && !ctrlKey && !metaKey) swap.click();
});
for (const article of document.querySelectorAll("article")) {
  if (article.dataset.comparison) await showComparison(article);
}
byId("main").ariaBusy = "false";
