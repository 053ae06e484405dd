// The page of a failed `magpie test`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clickAt, Folder, isInSight, ODD_NAME, pointAt, settle } from "./harness.js";
import { cubeAfter, edited, fixture } from "./scripts.js";

/** A suite of one case, whose snapshots are those of `before` and whose script is now `after`. */
function failed(name, file, buffers, before, after) {
  const folder = new Folder(name).write("magpie.toml", `buffers = ${JSON.stringify(buffers)}\n`);
  folder.write(file, before).magpie("test", ".", "--update");
  folder.write(file, after).exits(1, "test", ".");
  return Object.assign(folder, { open: (steps, how) => folder.visit("magpie-failures.html", steps, how) });
}

const values = (page, article) => page.locator(`${article} output`).allInnerTexts();
const colors = failed("colors", ODD_NAME, [], "clear 1 0 0\npresent top\n", "clear 0 0 1\npresent top\n");

test("a failure shows both pictures, their values and the file's name", () =>
  colors.open(async (page) => {
    assert.equal(await page.textContent("h2"), ODD_NAME);
    await pointAt(page, ".difference canvas", 30, 20);
    assert.deepEqual(await values(page, "article"), ["255, 0, 0, 255", "0, 0, 255, 255"]);
    const expectedPlace = await page.locator(".expected canvas").boundingBox();
    await page.keyboard.press("s");
    assert.deepEqual(await page.locator(".actual canvas").boundingBox(), expectedPlace);
  }));

test("at 4× zoom the pictures scroll together, and both values stay in view", () =>
  colors.open(
    async (page) => {
      await clickAt(page, ".actual canvas", 380, 220);
      await page.selectOption("#zoom", "4");
      assert.ok(await page.locator(".expected .window").evaluate((box) => box.scrollLeft > 1200));
      await page.locator(".actual .window").evaluate((box) => box.scrollTo(900, 400));
      await settle(page);
      assert.equal(await page.locator(".expected .window").evaluate((box) => box.scrollLeft), 900);
      await page.locator("main").evaluate((box) => box.scrollTo(0, 200));
      await pointAt(page, ".actual canvas", 250, 160);
      assert.equal(await page.innerText(".place"), "At 250, 160:");
      for (const value of [".expected-value", ".actual-value"]) assert.ok(await isInSight(page, value), value);
    },
    { width: 900, height: 800 },
  ));

test("a colour with an alpha of 0 keeps its value", () => {
  const [red, green] = ["0xff000000", "0x00ff0000"].map((color) => edited(fixture("cube.mgs"), "0x1c2636ff", color));
  return failed("alpha", "a.mgs", ["color"], red, green).open(async (page) => {
    const article = 'article:has-text("--target")';
    await page.locator(article).scrollIntoViewIfNeeded();
    await pointAt(page, `${article} .actual canvas`, 5, 5);
    assert.deepEqual(await values(page, article), ["255, 0, 0, 0", "0, 255, 0, 0"]);
  });
});

test("a depth is one number, and a click gives the command that names its draw", async () => {
  const folder = failed("depth", "a.mgs", ["depth"], cubeAfter(""), cubeAfter("DEPTHMAP_SCALE value=-0.5"));
  await folder.open(async (page) => {
    await clickAt(page, ".actual canvas", 170, 100);
    const [expected, actual] = await values(page, "article");
    assert.equal(Math.round(Number(expected) / Number(actual)), 2);
    const [, ...words] = (await page.innerText("article code")).split(" ");
    assert.match(folder.magpie(...words), new RegExp(`^Pixel 170, 100 [^]*draw 0, [^]*-> ${actual}`));
  });
});
