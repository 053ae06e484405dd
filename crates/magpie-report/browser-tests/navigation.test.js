// Moving through a report: the list of draws, the keys, and the address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clickAt, follow, hashOf, isInSight, press, reportOf, settle } from "./harness.js";
import { cubeAfter, SQUARES, square } from "./scripts.js";

const specks = Array.from({ length: 150 }, (_, nth) => square(2 * nth, 100, 2, "1 1 1")).join("");
/** Draws 0 to 2, 3 to 152, and 153 to 155. */
const long = reportOf("long", `${SQUARES}${specks}present top\nend_frame\n${SQUARES}`);
const listed = (page) => page.locator("#rows .row").evaluateAll((rows) => rows.map((row) => row.id.slice(5)).join());

test("in a narrow window, a step moves nothing, and the picture and the details stay in sight", () =>
  long.open(
    async (page) => {
      const parts = [".masthead", "#target", "#tab"];
      const boxes = () => Promise.all(parts.map((part) => page.locator(part).boundingBox()));
      const before = await boxes();
      await press(page, "ArrowDown", "PageDown", "PageDown", "ArrowDown");
      assert.equal(await page.innerText("#draw-name"), "Draw 45");
      assert.deepEqual(await boxes(), before);
      for (const part of [...parts, "#draw-45"]) assert.ok(await isInSight(page, part), part);
    },
    { hash: "#draw=3", width: 900, height: 800 },
  ));

test("a link to a late draw has its row in view", () =>
  long.open(async (page) => assert.ok(await isInSight(page, "#draw-140[aria-selected=true]")), { hash: "#draw=140" }));

test("a link to a draw that the report lacks says so", () =>
  long.open(
    async (page) => {
      assert.match(await page.innerText("#notice"), /^Not in this report: draw 99999\..*draws 0 to 155/);
      await press(page, "ArrowDown");
      assert.ok(await page.isHidden("#notice"));
    },
    { hash: "#draw=99999" },
  ));

test("after a frame's number and Enter, Down goes to the next draw", () =>
  long.open(async (page) => {
    await page.fill("#frame", "2");
    await press(page, "Enter", "ArrowDown");
    assert.deepEqual([await page.inputValue("#frame"), await page.innerText("#draw-name")], ["2", "Draw 154"]);
  }));

test("the address keeps the tab and the view, and Back undoes a pick", () =>
  long.open(async (page) => {
    await press(page, "5", "d");
    await page.reload();
    await settle(page);
    assert.equal(await hashOf(page), "#draw=0&tab=cost&view=depth");
    assert.deepEqual(await page.locator("#tabs [aria-selected]").allInnerTexts(), ["Cost"]);
    await follow(page, page.locator("#draw-1"));
    await clickAt(page, "#screens canvas", 70, 70);
    for (const draw of [1, 0]) {
      await page.goBack();
      await settle(page);
      assert.equal(await page.innerText("#draw-name"), `Draw ${draw}`);
      assert.match(await page.innerText("#tab"), /on a console/);
    }
  }));

test("draws sort by cost, and the keys follow that order", () =>
  long.open(async (page) => {
    await follow(page, page.locator("#columns [value=cost]"));
    const costs = (await page.locator("#rows .bar").allInnerTexts()).map(Number);
    assert.deepEqual(
      costs,
      costs.toSorted((first, second) => second - first),
    );
    await follow(page, page.locator("#columns [value=visible]"));
    assert.equal(await listed(page), "1,0,2");
    await press(page, "Home", "ArrowDown", "ArrowDown");
    assert.equal(await page.innerText("#draw-name"), "Draw 2");
  }));

test("draws filter by text, finding and cause", () =>
  reportOf("filters", cubeAfter("", "", "SH_OUTATTR_CLOCK position_z\nVIEWPORT_XY x=300 y=0")).open(async (page) => {
    const filters = { "any cause": "1,2", "depth-test": "1", "any finding": "2", "output-not-clocked": "2" };
    for (const [only, draws] of Object.entries({ ...filters, "": "0,1,2" })) {
      await page.selectOption("#only", only);
      assert.equal(await listed(page), draws, only);
    }
    await press(page, "/");
    await page.keyboard.type("viewport_xy");
    assert.equal(await listed(page), "2");
    assert.equal(await page.innerText("#listed"), "1 of 3 draws");
  }));

test("a part of a dump keeps its numbers", () =>
  reportOf("part", SQUARES + SQUARES, "--frames", "1").open(async (page) => {
    assert.deepEqual([await page.inputValue("#frame"), await listed(page)], ["1", "3,4,5"]);
  }));
