// What the report says about a draw.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Folder, follow, isInSight, ODD_NAME, press, reportOf } from "./harness.js";
import { cubeAfter, edited, fixture, SQUARES } from "./scripts.js";

const cube = reportOf("cube", fixture("cube.mgs") + fixture("strip.mgs"));

test("the tabs show a draw's state, textures, shader and cost", () =>
  cube.open(async (page) => {
    assert.match(await page.innerText("#tab"), /TEXUNIT0_DIM\s+height 16 width 16/);
    await press(page, "2");
    cube.magpie("extract", "a.mgs", "--draw", "0", "--out", "parts");
    assert.equal(await cube.differences(page, "#tab canvas", "parts/draw_0000_texture0.png"), 0);
    await press(page, "3");
    assert.match(await page.innerText("#tab"), /c8\s+1\.\d+\s+3\.5\s+4\s+0[\s\S]*dp4 o0\.w, c3, r0/);
    await press(page, "5");
    assert.match(await page.innerText("#tab"), /µs on a console[\s\S]*12 triangles/);
    await press(page, "1", "ArrowRight");
    assert.equal(await page.locator("mark", { hasText: "enable0 off" }).first().getAttribute("title"), "was on");
  }));

test("the vertex table has each vertex's position and attributes", () =>
  cube.open(async (page) => {
    await press(page, "7");
    assert.equal(await page.locator(".vertices tr:has(td)").count(), 24);
    const cells = await page.locator(".vertices tr:has(td)").nth(1).locator("td").allInnerTexts();
    assert.deepEqual(cells.slice(4, 12), ["1", "-1", "1", "1", "0", "0", "1", "1"]);
    // The cube's matrices give this corner a w of 6.8 − 0.485 + 0.454 − 0.747.
    assert.equal(Number(cells[3]).toFixed(2), "6.02");
  }));

test("a blank frame opens on its cause, with the counts of `magpie why`", async () => {
  const folder = reportOf("blank", cubeAfter("DEPTH_COLOR_MASK depth_test function=less red green blue"));
  const [{ fragments }] = JSON.parse(folder.magpie("why", "a.mgs", "--json")).draws;
  await folder.open(async (page) => {
    assert.match(await page.innerText("#summary"), /no draw shows in 1 frame/);
    assert.equal(await page.locator("#summary .good").count(), 0);
    const text = await page.innerText("#tab");
    assert.match(text, /does not show: depth-test[\s\S]*nothing can beat[\s\S]*function less/);
    assert.match(text, new RegExp(`fail the depth test\\s+${fragments.toLocaleString("en")}`));
  });
});

test("a cube map's faces have labels", () => {
  const faces = [2, 3, 4, 5, 6].map((face) => `TEXUNIT0_ADDR${face} address=0x18200000`);
  return reportOf("faces", cubeAfter(`TEXUNIT0_PARAM mode=cube\n${faces.join("\n")}`)).open(async (page) => {
    await press(page, "2");
    assert.deepEqual(await page.locator("#tab figcaption").allInnerTexts(), ["+X", "−X", "+Y", "−Y", "+Z", "−Z"]);
  });
});

const twoDraws = edited(fixture("broken.mgs"), "DRAWARRAYS 1", "DRAWARRAYS 1\nDRAWARRAYS 1");
const HUNG_FRAME = "list {\nFRAMEBUFFER_FLUSH start\n}\nend_frame\n";
const broken = reportOf("broken", `${SQUARES}${twoDraws}end_frame\n${HUNG_FRAME}`);
const card = (page, code) => page.locator(".finding", { hasText: code });

test("a dump with an error opens on it, and a repeated finding marks each of its draws", () =>
  broken.open(async (page) => {
    assert.equal(await page.innerText("#draw-name"), "Draw 3");
    assert.match(await page.locator(".finding").first().innerText(), /^error\[/);
    assert.deepEqual(await page.locator("#rows .error").allInnerTexts(), ["3 ●", "4 ●"]);
    await follow(page, card(page, "output-not-written").getByRole("link", { name: "4", exact: true }));
    assert.equal(await page.innerText("#draw-name"), "Draw 4");
  }));

test("a finding leads to its instruction or its register", () =>
  broken.open(async (page) => {
    await follow(page, card(page, "output-not-written").getByRole("link", { name: /^instruction/ }));
    assert.match(await page.innerText(".focus"), /end\s+← output-not-written/);
    assert.ok(await isInSight(page, ".focus"));
    await press(page, "4");
    await follow(page, card(page, "draw-in-configuration-mode").getByRole("link", { name: "START_DRAW_FUNC0" }));
    assert.match(await page.innerText(".focus"), /^START_DRAW_FUNC0/);
    assert.ok(await isInSight(page, ".focus"));
  }));

test("every tab copes with a frame that has no draws", () =>
  broken.open(async (page) => {
    await press(page, "ArrowRight");
    assert.equal(await page.innerText("#draw-name"), "No draws");
    assert.match(await page.innerText("#frame-cost"), /hangs a console/);
    await press(page, ..."12356784dsc", "End", "ArrowRight");
    assert.equal(await page.inputValue("#frame"), "2");
    assert.ok(await page.isHidden("#notice"));
  }));

test("a file's name stays text", async () => {
  const folder = new Folder("named").write(ODD_NAME, SQUARES);
  folder.magpie("report", ODD_NAME);
  await folder.visit("report.html", async (page) => {
    assert.equal(await page.innerText("h1"), ODD_NAME);
    assert.equal(await page.locator("img").count(), 0);
  });
});
