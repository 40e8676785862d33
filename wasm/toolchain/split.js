// Moves the importers out of the linked wasm into a second module, which shares the first one's memory and table.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { emscriptenPrograms } from "./emscripten.js";
import { capture, run, SetupError } from "./shell.js";

const IMPORTER_OBJECT = /unity_src_(imports|functions_compat)/;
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
 * The functions that the importers' object files define and no other does.
 * @param {string} folder
 * @param {string} nm
 */
function importerFunctions(folder, nm) {
  const objects = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".o"),
  );
  /** @type {(ofImporters: boolean) => string[]} */
  const definedIn = (ofImporters) => {
    const files = objects.filter((name) => IMPORTER_OBJECT.test(name) === ofImporters);
    const options = ["--demangle", "--defined-only", "--just-symbol-name"];
    return outputOf(nm, [...options, ...files.map((name) => join(folder, name))]).split("\n");
  };
  const others = new Set(definedIn(false));
  return new Set(definedIn(true).filter((name) => !others.has(name)));
}

/**
 * @param {string} text
 * @param {RegExp} pattern
 */
const namesIn = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

/** @param {string} name */
const unescaped = (name) =>
  name.replace(/\\(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/**
 * The functions that can only be reached through a pointer to one of the importers'.
 * @param {string} wat The module as text.
 * @param {Set<string>} ofImporters
 */
function movableFunctions(wat, ofImporters) {
  const [head, ...bodies] = wat.split("\n (func $");
  const callees = new Map(bodies.map((body) => [body.split(/\s/, 1)[0], namesIn(body, /call \$([^\s)]+)/g)]));
  const entries = namesIn(namesIn(head, /^ \((?:elem|export) (.*)/gm).join(" "), /\$([^\s)]+)/g);
  // One that is in the table twice has been merged with an identical function, which may be the core's.
  const kept = new Set(
    entries.filter((name, at) => !ofImporters.has(unescaped(name)) || entries.indexOf(name) !== at),
  );
  for (const name of kept) for (const callee of callees.get(name) ?? []) kept.add(callee);
  return [...callees.keys()].filter((name) => !kept.has(name));
}

/**
 * @param {string} folder The build folder, whose fieldwright.wasm has function names.
 * @param {{ main: string, importers: string }} outputs
 * @param {{ keepNames: boolean }} options
 */
export function splitWasm(folder, outputs, { keepNames }) {
  const { binaryen, llvm } = emscriptenPrograms();
  const whole = join(folder, "ordered.wasm");
  // Functions in the order of their names compress better.
  const passes = ["--reorder-functions-by-name", "--debuginfo"];
  run(join(binaryen, "wasm-opt"), [join(folder, "fieldwright.wasm"), "-o", whole, ...passes, ...FEATURES]);
  const wat = outputOf(join(binaryen, "wasm-dis"), [whole, ...FEATURES]);
  const list = join(folder, "importer-functions.txt");
  writeFileSync(list, movableFunctions(wat, importerFunctions(folder, join(llvm, "llvm-nm"))).join("\n"));

  const options = ["--no-placeholders", ...FEATURES, ...(keepNames ? ["--debuginfo"] : [])];
  const files = ["-o1", outputs.main, "-o2", outputs.importers];
  run(join(binaryen, "wasm-split"), [whole, `--split-funcs=@${list}`, ...files, ...options]);
}
