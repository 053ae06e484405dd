// Drives the page of a failed `magpie test` in headless Chromium. MAGPIE names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const NAME = "<img src=x onerror=alert(1)> & 'co'.mgs";

test("a failure shows both pictures, their values and the file's name", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "magpie-failures-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const statusWith = (/** @type {string} */ color, /** @type {string[]} */ ...options) => {
    writeFileSync(join(folder, NAME), `clear ${color}\npresent top\n`);
    return spawnSync(process.env.MAGPIE ?? "magpie", ["test", ".", ...options], { cwd: folder }).status;
  };
  assert.deepEqual([statusWith("1 0 0", "--update"), statusWith("0 0 1")], [0, 1]);

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(pathToFileURL(join(folder, "magpie-failures.html")).href);
  assert.equal(await page.textContent("h2"), NAME);

  await page.hover(".difference img", { position: { x: 30.5, y: 20.5 } });
  assert.equal(await page.textContent(".expected output"), "(30, 20) = 255, 0, 0, 255");
  assert.equal(await page.textContent(".actual output"), "(30, 20) = 0, 0, 255, 255");

  const expectedPlace = await page.locator(".expected img").boundingBox();
  await page.keyboard.press("s");
  assert.deepEqual(await page.locator(".actual img").boundingBox(), expectedPlace);
  assert.deepEqual(faults, []);
});
