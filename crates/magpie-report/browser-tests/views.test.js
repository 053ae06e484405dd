// The report's pictures: each must agree with what the command line writes or says.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clickAt, follow, isInSight, pointAt, press, reportOf } from "./harness.js";
import { cubeAfter, cubeInTexture, fixture, SQUARES } from "./scripts.js";

const STENCIL = "STENCIL_TEST enable function=always reference=7 write_mask=0xff\nSTENCIL_OP pass=replace";
const cube = reportOf("cube", cubeAfter(`${STENCIL}\nFACECULLING_CONFIG mode=back`) + fixture("strip.mgs"));
const squares = reportOf("squares", SQUARES);
const visits = (page) => page.locator(".visits th a").allInnerTexts();

test("each step, forwards and back, shows what a run that stops there shows", () =>
  cube.open(async (page) => {
    const visited = new Set();
    for (const key of ["Home", "ArrowRight", "ArrowDown", "End", "ArrowUp", "Home", "ArrowLeft"]) {
      await press(page, key);
      const draw = (await page.innerText("#draw-name")).replace("Draw ", "");
      cube.magpie("run", "a.mgs", "--stop-at", draw, "--out", draw);
      assert.equal(await cube.differences(page, "#target", `${draw}/draw_${draw.padStart(4, "0")}.png`), 0, draw);
      visited.add(draw);
    }
    assert.ok(visited.size >= 4);
    assert.equal(await cube.differences(page, "#screens canvas", "0/top_0000.png"), 0);
    await press(page, "h");
    assert.ok((await cube.differences(page, "#target", "0/draw_0000.png")) > 0);
  }));

test("depth is a scaled grey, and depth and stencil have their values under the pointer", () =>
  cube.open(async (page) => {
    cube.magpie("extract", "a.mgs", "--draw", "0", "--out", "parts");
    const { after } = JSON.parse(cube.magpie("pixel", "a.mgs", "170", "100", "--json")).history.origin.sources[0]
      .fragments[0];
    await press(page, "d");
    assert.equal(await cube.differences(page, "#target", "parts/draw_0000_depth_scaled.png"), 0);
    await pointAt(page, "#target", 170, 100);
    assert.match(await page.innerText("#readout"), new RegExp(`^170, 100 is depth 0x${after.depth.toString(16)} `));
    await press(page, "s");
    await pointAt(page, "#target", 171, 100);
    assert.match(await page.innerText("#readout"), /is stencil 7,/);
    await pointAt(page, "#target", 5, 5);
    assert.match(await page.innerText("#readout"), /is stencil 0,/);
  }));

test("the wireframe lies on the draw's edges", () =>
  squares.open(async (page) => {
    const linesAt = (...places) =>
      page.locator("#overlay").evaluate((canvas, places) => {
        const scale = canvas.width / 400;
        const around = ([x, y]) => canvas.getContext("2d").getImageData(x * scale - 2, y * scale - 2, 5, 5).data;
        return places.map((place) => around(place).some((byte) => byte > 0));
      }, places);
    assert.deepEqual(await linesAt([20, 35]), [false]);
    await press(page, "w");
    assert.deepEqual(await linesAt([20, 35], [35, 80], [30, 45], [200, 100]), [true, true, false, false]);
    await press(page, "ArrowDown");
    assert.deepEqual(await linesAt([20, 35], [200, 100]), [false, true]);
  }));

test("the pointer names a later draw that paints the pixel", () =>
  squares.open(async (page) => {
    await pointAt(page, "#target", 150, 150);
    assert.match(await page.innerText("#readout"), /painted later, by draw 1$/);
    await pointAt(page, "#target", 70, 70);
    assert.match(await page.innerText("#readout"), /#ff0000ff, painted by draw 0, and later by draw 1$/);
  }));

test("a click on the target or on a screen lists each draw there, later ones too", () =>
  squares.open(async (page) => {
    for (const picture of ["#target", "#screens canvas"]) {
      await clickAt(page, picture, 70, 70);
      assert.deepEqual(await visits(page), ["draw 0", "draw 1"]);
      await clickAt(page, picture, 300, 200);
      assert.match(await page.innerText("#tab"), /No draw touches it/);
      await clickAt(page, picture, 150, 150);
      assert.deepEqual(await visits(page), ["draw 1"]);
    }
    assert.match(await page.innerText(".visits"), /#00ff00ff/);
    assert.ok(await isInSight(page, "#screens .ring"));
    await follow(page, page.locator(".visits a"));
    assert.equal(await page.innerText("#draw-name"), "Draw 1");
  }));

test("a rejected fragment is listed with its test", () =>
  reportOf("twice", cubeAfter("", "")).open(async (page) => {
    await clickAt(page, "#screens canvas", 170, 100);
    assert.match(await page.innerText(".visits"), /draw 0\s+replaced[\s\S]*draw 1\s+rejected by the depth test/);
  }));

test("an off-screen target lies as its texture does, and a texel leads to its draw", async () => {
  const folder = reportOf("texture", cubeInTexture());
  folder.magpie("extract", "a.mgs", "--draw", "1", "--out", "parts");
  await folder.open(async (page) => {
    assert.equal(await folder.differences(page, "#target", "parts/draw_0001_texture0.png"), 0);
    await press(page, "ArrowDown", "2");
    await clickAt(page, "#tab canvas", 16, 32);
    assert.deepEqual(await visits(page), ["draw 0"]);
  });
});

test("zooming keeps the picked pixel in sight, and the pointer on its pixel", () =>
  squares.open(async (page) => {
    const { width } = await page.locator("#target").boundingBox();
    await clickAt(page, "#target", 30, 30);
    await press(page, "+", "+");
    assert.equal(Math.round((await page.locator("#target").boundingBox()).width / width), 4);
    assert.ok(await isInSight(page, "#sheet .ring"));
    await pointAt(page, "#target", 31, 29);
    assert.match(await page.innerText("#readout"), /^31, 29 is #ff0000ff/);
    await press(page, "-", "-", "-");
    assert.ok(await isInSight(page, "#target"));
  }));
