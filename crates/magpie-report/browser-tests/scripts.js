// The dumps whose pages are tested.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const DRAW = "  DRAWELEMENTS 1";

/** A fixture, without its first line so that several can be joined. */
export function fixture(name) {
  return readFileSync(new URL(`../../../fixtures/${name}`, import.meta.url), "utf8").replace("magpie script 1", "");
}

export function edited(script, old, replacement) {
  assert.ok(script.includes(old), old);
  return script.replace(old, replacement);
}

/** The cube, drawn once after each of some register writes. */
export function cubeAfter(...writes) {
  return edited(fixture("cube.mgs"), DRAW, writes.map((write) => `${write}\n${DRAW}`).join("\n"));
}

/** The cube in a texture of 32×64, and then on the screen with that texture. */
export function cubeInTexture() {
  const target = (address, width, height) => `FRAMEBUFFER_FLUSH start
    COLORBUFFER_LOC address=${address}
    FRAMEBUFFER_DIM width=${width} height_minus_1=${height - 1} flip
    VIEWPORT_WIDTH value=${width / 2}
    VIEWPORT_HEIGHT value=${height / 2}`;
  const script = cubeAfter(
    `${target("0x18400000", 32, 64)}
    DEPTH_COLOR_MASK red green blue alpha`,
    `${target("0x18000000", 240, 400)}
    TEXUNIT0_ADDR1 address=0x18400000
    TEXUNIT0_DIM width=32 height=64
    TEXUNIT0_TYPE format=rgba8`,
  );
  return `fill 0x18400000 8192 0x204060ff\n${script}`;
}

export function square(left, top, side, color) {
  const corners = [0, 1, 2, 3].map((corner) => `${left + side * (corner >> 1)} ${top + side * (corner & 1)} 0`);
  return `fill_color ${color}\ntriangular_strip {\n${corners.join("\n")}\n}\n`;
}

/** A frame of three draws: a small red square, a large green one over its corner, and a blue one off the screen. */
export const SQUARES = `clear 0 0 0
${square(20, 20, 60, "1 0 0")}${square(50, 50, 150, "0 1 0")}${square(900, 20, 60, "0 0 1")}present top
end_frame
`;
