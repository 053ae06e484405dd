// Runs the binary that MAGPIE names, and opens the pages that it writes in the browser that CHROMIUM names.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** A file name that would run a script if a page took it for markup. */
export const ODD_NAME = "<img src=x onerror=alert(1)> & 'co'.mgs";

const root = mkdtempSync(join(tmpdir(), "magpie-pages-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const context = await browser.newContext();
context.setDefaultTimeout(20_000);
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

export class Folder {
  constructor(name) {
    this.path = join(root, name);
    mkdirSync(this.path);
  }

  write(name, text) {
    writeFileSync(join(this.path, name), text);
    return this;
  }

  /** Checks the exit status, and returns the standard output. */
  exits(status, ...words) {
    const done = spawnSync(process.env.MAGPIE ?? "magpie", words, { cwd: this.path, encoding: "utf8" });
    assert.equal(done.status, status, done.stderr);
    return done.stdout;
  }

  magpie(...words) {
    return this.exits(0, ...words);
  }

  /** Takes some steps on a page. It fails if the page logs an error or asks for any other file. */
  async visit(name, steps, { hash = "", width = 1440, height = 900 } = {}) {
    const [page, address] = [await context.newPage(), pathToFileURL(join(this.path, name)).href];
    const faults = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url() !== address && faults.push(request.url()));
    try {
      await page.setViewportSize({ width, height });
      await page.goto(address + hash);
      await settle(page);
      await steps(page);
    } finally {
      await page.close();
      assert.deepEqual(faults, []);
    }
  }

  /** Counts the bytes in which a canvas differs from a PNG file. */
  differences(page, selector, name) {
    const source = `data:image/png;base64,${readFileSync(join(this.path, name), "base64")}`;
    return page.locator(selector).evaluate(async (canvas, source) => {
      const image = Object.assign(new Image(), { src: source });
      await image.decode();
      if (canvas.width !== image.width || canvas.height !== image.height) return Infinity;
      const [shown, wanted] = [canvas, image].map((picture) => {
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(picture, 0, 0);
        return context.getImageData(0, 0, image.width, image.height).data;
      });
      return wanted.filter((byte, at) => byte !== shown[at]).length;
    }, source);
  }
}

/** Writes a script as `a.mgs` in a new folder, with its report. */
export function reportOf(name, script, ...options) {
  const folder = new Folder(name).write("a.mgs", script);
  folder.magpie("report", "a.mgs", ...options);
  return Object.assign(folder, { open: (steps, how) => folder.visit("report.html", steps, how) });
}

/** Waits for the page to handle its pending events, such as a change of address, and to show their result. */
export async function settle(page) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  await page.waitForSelector('main[aria-busy="false"]');
}

export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settle(page);
  }
}

export async function follow(page, locator) {
  await locator.click();
  await settle(page);
}

/** Moves the pointer to a pixel of a canvas, at whatever size that is shown. */
export async function pointAt(page, selector, x, y) {
  const place = await page.locator(selector).evaluate(
    (canvas, [x, y]) => {
      const box = canvas.getBoundingClientRect();
      return [box.x + ((x + 0.5) * box.width) / canvas.width, box.y + ((y + 0.5) * box.height) / canvas.height];
    },
    [x, y],
  );
  await page.mouse.move(...place.map(Math.round));
}

export async function clickAt(page, selector, x, y) {
  await pointAt(page, selector, x, y);
  await page.mouse.down();
  await page.mouse.up();
  await settle(page);
}

/** Whether nearly all of an element can be seen, in the window and in every box that scrolls around it. */
export function isInSight(page, selector) {
  return page.locator(selector).evaluate(
    (element) =>
      new Promise((resolve) => {
        new IntersectionObserver(([entry]) => resolve(entry.intersectionRatio > 0.95)).observe(element);
      }),
  );
}

export function hashOf(page) {
  return page.evaluate(() => location.hash);
}
