// Moves what few mappings need out of the linked wasm, code and constants, into a second module that shares the
// first one's memory and table. What moves is all that can only be reached through a pointer to a function of
// SECOND_OBJECTS; the core calls `requireSecondModule` before it follows one.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { emscriptenPrograms } from "./emscripten.js";
import { findReach } from "./reach.js";
import { capture, run, SetupError } from "./shell.js";
import { dataSection, readData, readSections, Section, writeSections } from "./wasm-file.js";

const SECOND_OBJECTS = [
  /unity_src_imports/,
  /unity_src_functions_compat/,
  /unity_src_formats_xlsx/,
  /unity_src_schema/,
  /unity_src_tools/,
  /tasks\.cpp/,
];
const FEATURES = [
  "simd",
  "exception-handling",
  "bulk-memory",
  "sign-ext",
  "nontrapping-float-to-int",
  "mutable-globals",
  "multivalue",
  "reference-types",
].map((feature) => `--enable-${feature}`);

/**
 * @param {string} program
 * @param {string[]} args
 */
function outputOf(program, args) {
  const output = capture(program, args);
  if (output === undefined) throw new SetupError(`this failed: ${program}`);
  return output;
}

/**
 * The functions that the second module's object files define and no other does.
 * @param {string} folder
 * @param {string} nm
 */
function secondFunctions(folder, nm) {
  const objects = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (name) => /\.o(bj)?$/.test(name) && !name.includes("slim"),
  );
  const unused = SECOND_OBJECTS.find((pattern) => !objects.some((name) => pattern.test(name)));
  if (unused) throw new SetupError(`no object file matches ${unused}, which the second module is made of`);
  /** @type {(ofSecond: boolean) => string[]} */
  const definedIn = (ofSecond) => {
    const files = objects.filter((name) => SECOND_OBJECTS.some((pattern) => pattern.test(name)) === ofSecond);
    // A command line is short on Windows.
    const list = join(folder, "objects.txt");
    writeFileSync(list, files.map((name) => JSON.stringify(join(folder, name))).join("\n"));
    return outputOf(nm, ["--defined-only", "--just-symbol-name", `@${list}`]).split(/\r?\n/);
  };
  const others = new Set(definedIn(false));
  return new Set(definedIn(true).filter((name) => !others.has(name)));
}

/**
 * @param {string} text
 * @param {RegExp} pattern
 */
const namesIn = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

/**
 * A module as text: all before its own functions, and each of those.
 * @param {string} file
 */
export function disassemble(file) {
  const wat = outputOf(join(emscriptenPrograms().binaryen, "wasm-dis"), [file, ...FEATURES]);
  const [head, ...texts] = wat.split("\n (func $");
  const functions = texts.map((text) => ({
    name: text.split(/\s/, 1)[0],
    text,
    callees: namesIn(text, /call \$([^\s)]+)/g),
  }));
  return { head, functions };
}

/**
 * Binaryen inlines and merges functions, but leaves each pointer's slot in the table as it was.
 * @param {string} file
 * @param {Set<number>} slots Those that stay.
 */
function movableFunctions(file, slots) {
  const { head, functions } = disassemble(file);
  const callees = new Map(functions.map((each) => [each.name, each.callees]));
  const [, first, table] = /^ \(elem .*?\(i32\.const (\d+)\)(.*)/m.exec(head) ?? [];
  if (!table) throw new SetupError("the module's text has no function table");
  const kept = new Set([
    ...namesIn(head, /^ \(export .*\(func \$([^\s)]+)/gm),
    ...namesIn(table, /\$([^\s)]+)/g).filter((_, at) => slots.has(Number(first) + at)),
  ]);
  for (const name of kept) for (const callee of callees.get(name) ?? []) kept.add(callee);
  return [...callees.keys()].filter((name) => !kept.has(name));
}

/**
 * Addresses stay as they are: the first module gets zeros there, and the second writes the bytes when it is linked.
 * @param {{ main: string, importers: string }} files
 * @param {Set<number>} addresses
 */
function moveConstants(files, addresses) {
  const [main, second] = [files.main, files.importers].map((file) => readSections(readFileSync(file)));
  const moved = [];
  for (const { address, bytes } of readData(main)) {
    for (let start = 0, end = 0; start < bytes.length; start = ++end) {
      while (end < bytes.length && addresses.has(address + end)) end++;
      if (end > start)
        moved.push({ address: address + start, bytes: Buffer.from(bytes.subarray(start, end)) });
      bytes.fill(0, start, end);
    }
  }
  /** @type {(sections: typeof main) => typeof main} */
  const shipped = (sections) => sections.filter(({ name }) => name === undefined || name === "name");
  second.splice(second.findIndex(({ id }) => id === Section.code) + 1, 0, dataSection(moved));
  writeFileSync(files.main, writeSections(shipped(main)));
  writeFileSync(files.importers, writeSections(shipped(second)));
}

/**
 * Functions in the order of their names compress better.
 * @param {string} input A module with function names.
 * @param {string} output
 * @param {{ keepNames: boolean }} options
 */
export function arrangeWasm(input, output, { keepNames }) {
  const passes = ["--reorder-functions-by-name", keepNames ? "--debuginfo" : "--strip-debug"];
  run(join(emscriptenPrograms().binaryen, "wasm-opt"), [input, "-o", output, ...passes, ...FEATURES]);
}

/**
 * @param {string} folder The build folder, with fieldwright.wasm, and linked.wasm as the linker wrote it.
 * @param {{ main: string, importers: string }} outputs
 * @param {{ keepNames: boolean }} options
 */
export function splitWasm(folder, outputs, { keepNames }) {
  const { binaryen, llvm } = emscriptenPrograms();
  const gates = secondFunctions(folder, join(llvm, "llvm-nm"));
  // Linking numbers private functions that have the same name.
  const isGate = (/** @type {string} */ name) => gates.has(name.replace(/\.\d+$/, ""));
  const { slots, spareConstants } = findReach(readFileSync(join(folder, "linked.wasm")), isGate);

  const whole = join(folder, "ordered.wasm");
  arrangeWasm(join(folder, "fieldwright.wasm"), whole, { keepNames: true });
  const list = join(folder, "second-functions.txt");
  writeFileSync(list, movableFunctions(whole, slots).join("\n"));

  const options = ["--no-placeholders", ...FEATURES, ...(keepNames ? ["--debuginfo"] : [])];
  const files = ["-o1", outputs.main, "-o2", outputs.importers];
  run(join(binaryen, "wasm-split"), [whole, `--split-funcs=@${list}`, ...files, ...options]);
  moveConstants(outputs, spareConstants);
}
