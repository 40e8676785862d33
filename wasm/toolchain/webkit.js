// WebKit's optimising compiler (seen in 2.50) gives a `catch` the wrong locals when that `catch` comes with a SIMD
// function that was inlined into one without SIMD. It inlines only short functions, so those are padded.
import { readFileSync, writeFileSync } from "node:fs";
import { disassemble } from "./split.js";
import { codeSection, openSection, readSections, Section, writeSections } from "./wasm-file.js";

/** Well above the 200 bytes that WebKit 2.50 inlines. */
const NEVER_INLINED = 512;
const NOP = 0x01;
const SIMD = /\bv128\b|\([if]\d+x\d+\./;

/** @param {string} file */
export function keepCatchesApart(file) {
  const { functions } = disassemble(file);
  const sections = readSections(readFileSync(file));
  const reader = openSection(sections, Section.code);
  const bodies = reader.list(() => reader.block());
  if (bodies.length !== functions.length) throw new Error(`the text of ${file} has other functions`);

  const short = functions.filter((_, at) => bodies[at].length < NEVER_INLINED);
  const catching = new Set(short.filter(({ text }) => text.includes("(try")));
  for (const { name } of catching) {
    for (const caller of short) if (caller.callees.includes(name)) catching.add(caller);
  }
  const padded = bodies.map((body, at) => {
    if (!catching.has(functions[at]) || !SIMD.test(functions[at].text)) return body;
    const padding = Buffer.alloc(NEVER_INLINED - body.length, NOP);
    return Buffer.concat([body.subarray(0, -1), padding, body.subarray(-1)]);
  });
  const code = codeSection(padded);
  writeFileSync(file, writeSections(sections.map((section) => (section.id === code.id ? code : section))));
}
