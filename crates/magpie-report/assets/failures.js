// @ts-check

const swap = /** @type {HTMLButtonElement} */ (document.getElementById("swap"));
const zoom = /** @type {HTMLSelectElement} */ (document.getElementById("zoom"));
const sampler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/**
 * @param {HTMLImageElement} image
 * @param {number} x
 * @param {number} y
 * @returns {string}
 */
function describePixel(image, x, y) {
  sampler.clearRect(0, 0, 1, 1);
  sampler.drawImage(image, -x, -y);
  return `(${x}, ${y}) = ${sampler.getImageData(0, 0, 1, 1).data.join(", ")}`;
}

/**
 * Shows the expected and the actual value of the pixel under the pointer.
 * @param {PointerEvent} event
 * @returns {void}
 */
function showValues({ target, clientX, clientY }) {
  if (!(target instanceof HTMLImageElement)) return;
  const box = target.getBoundingClientRect();
  const scale = target.naturalWidth / box.width;
  const [x, y] = [clientX - box.left, clientY - box.top].map((offset) => Math.max(0, Math.floor(offset * scale)));
  for (const figure of target.closest(".views")?.children ?? []) {
    const [image, output] = [figure.querySelector("img"), figure.querySelector("output")];
    if (image && output) output.value = describePixel(image, x, y);
  }
}

swap.addEventListener("click", () => {
  swap.ariaPressed = String(document.body.classList.toggle("swapped"));
});
zoom.addEventListener("change", () => document.body.style.setProperty("--zoom", zoom.value));
document.addEventListener("pointermove", showValues);
document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key.toLowerCase() === "s" && !ctrlKey && !metaKey) swap.click();
});
