// Prints the hash of each frame of the dump on standard input. Usage: node run.mjs MODULE
import { readFileSync } from "node:fs";

/** @type {{push_byte(byte: number): void, replay(): number, frame_hash(frame: number): number}} */
const probe = (await WebAssembly.instantiate(readFileSync(process.argv[2]))).instance.exports;

for (const byte of readFileSync(0)) probe.push_byte(byte);
const frames = probe.replay();
for (let frame = 0; frame < frames; frame++) console.log(String(probe.frame_hash(frame) >>> 0));
