// Drives reports in headless Chromium. MAGPIE names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import {Page} from "playwright-core" */

const folder = mkdtempSync(join(tmpdir(), "magpie-report-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const fixture = (/** @type {string} */ name) =>
  readFileSync(new URL(`../../../fixtures/${name}`, import.meta.url), "utf8").replace("magpie script 1", "");
const magpie = (/** @type {string[]} */ ...words) =>
  execFileSync(process.env.MAGPIE ?? "magpie", words, { cwd: folder, stdio: "pipe" });

/** The cube, then some strips, and then a frame with no draws whose list never ends. */
const NAME = "<img src=x onerror=alert(1)> & 'co'.mgs";
const UNFINISHED = "list {\nFRAMEBUFFER_FLUSH start\n}\nend_frame\n";
writeFileSync(join(folder, NAME), `magpie script 1\n${fixture("cube.mgs")}${fixture("strip.mgs")}${UNFINISHED}`);

/**
 * A test of a report, which also fails if the page logs an error or asks for any other file.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} steps
 * @param {string[]} options
 */
function testReport(name, steps, options = []) {
  test(name, async () => {
    magpie("report", NAME, "--out", "report.html", ...options);
    const [page, address] = [await browser.newPage(), pathToFileURL(join(folder, "report.html")).href];
    /** @type {string[]} */
    const faults = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url() !== address && faults.push(request.url()));
    try {
      await page.goto(address);
      await press(page);
      await steps(page);
    } finally {
      await page.close();
      assert.deepEqual(faults, []);
    }
  });
}

/**
 * Presses keys, and waits for the page to catch up.
 * @param {Page} page
 * @param {...string} keys
 */
async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await page.waitForSelector('main[aria-busy="false"]');
}

/**
 * Counts the bytes in which a canvas differs from a PNG file.
 * @param {Page} page
 * @param {string} selector
 * @param {string} file
 * @returns {Promise<number>}
 */
function differences(page, selector, file) {
  const source = `data:image/png;base64,${readFileSync(join(folder, file), "base64")}`;
  return page.locator(selector).evaluate(async (/** @type {HTMLCanvasElement} */ canvas, source) => {
    const image = Object.assign(new Image(), { src: source });
    await image.decode();
    const [shown, wanted] = [canvas, image].map((picture) => {
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(picture, 0, 0);
      return context?.getImageData(0, 0, image.width, image.height).data ?? [];
    });
    return wanted.length > 0 ? [...wanted].filter((byte, at) => byte !== shown[at]).length : Number.NaN;
  }, source);
}

testReport("each step, forwards and back, shows what a run that stops there shows", async (page) => {
  const visited = new Set();
  for (const key of ["Home", "ArrowRight", "ArrowDown", "End", "ArrowUp", "Home", "ArrowLeft"]) {
    await press(page, key);
    const draw = (await page.innerText("#draw-name")).replace("Draw ", "");
    magpie("run", NAME, "--stop-at", draw, "--out", ".");
    assert.equal(await differences(page, "#target", `draw_${draw.padStart(4, "0")}.png`), 0, `draw ${draw}`);
    visited.add(draw);
  }
  assert.ok(visited.size >= 4);
  assert.equal(await differences(page, "#screens canvas", "top_0000.png"), 0);
  await press(page, "h");
  assert.ok((await differences(page, "#target", "draw_0000.png")) > 0);
});

testReport("the tabs show a draw's state, textures, shader and cost", async (page) => {
  assert.match(await page.innerText("#tab"), /TEXUNIT0_DIM\s+height 16 width 16/);
  await press(page, "2");
  magpie("extract", NAME, "--draw", "0", "--out", ".");
  assert.equal(await differences(page, "#tab canvas", "draw_0000_texture0.png"), 0);
  await press(page, "3");
  assert.match(await page.innerText("#tab"), /c8\s+1\.\d+\s+3\.5\s+4\s+0[\s\S]*dp4 o0\.w, c3, r0/);
  await press(page, "5");
  assert.match(await page.innerText("#tab"), /µs on a console[\s\S]*12 triangles/);
  await press(page, "1", "ArrowRight");
  assert.equal(await page.locator("mark", { hasText: "enable0 off" }).getAttribute("title"), "was on");
});

testReport("a finding leads to its frame, where every tab copes without draws", async (page) => {
  await press(page, "4");
  await page.locator(".finding", { hasText: "missing-finalize" }).getByRole("link").click();
  await page.getByRole("heading", { name: "No draws" }).waitFor();
  assert.match(await page.innerText("#frame-cost"), /hangs a console/);
  for (const key of ["1", "2", "3", "5", "End", "ArrowRight"]) await press(page, key);
  assert.equal(await page.inputValue("#frame"), "2");
});

testReport("a file's name stays text", async (page) => {
  assert.equal(await page.innerText("h1"), NAME);
  assert.equal(await page.locator("img").count(), 0);
});

testReport(
  "a part of a dump keeps its numbers, and a pixel leads to its draw",
  async (page) => {
    await press(page, "End");
    const box = await page.locator("#target").boundingBox();
    assert.ok(box);
    await page.mouse.click(box.x + box.width * (100 / 400), box.y + box.height * (70 / 240));
    await press(page);
    assert.equal(new URL(page.url()).hash, "#draw=1");
  },
  ["--frames", "1"],
);
