// Takes the optimised wasm apart, and writes a module that has some of its functions.
import { orderBySimilarity } from "./function-order.js";
import { readCode } from "./wasm-code.js";
import {
  block,
  list,
  number,
  openSection,
  Reader,
  readData,
  readSections,
  readTable,
  Section,
  segmentStart,
  writeSections,
} from "./wasm-file.js";
import { keepCatchesApart } from "./webkit.js";

const Kind = { function: 0, table: 1, memory: 2, global: 3, tag: 4 };
const FUNCTION_NAMES = 1;
/** Embind calls it only to name a type that was never bound, and it would bring in printf. */
const UNUSED_EXPORT = "__getTypeName";

/** @param {Buffer} file With the names of its functions. */
export function readModule(file) {
  const sections = readSections(file);
  /** @type {<T>(id: number, readItem: (reader: Reader) => T) => T[]} */
  const itemsOf = (id, readItem) => {
    const reader = openSection(sections, id);
    return reader.list(() => readItem(reader));
  };
  const imports = itemsOf(Section.import, (reader) => {
    const [from, name, kind, type] = [
      String(reader.block()),
      String(reader.block()),
      reader.number(),
      reader.number(),
    ];
    if (kind !== Kind.function) throw new Error(`the module imports ${name}, which is no function`);
    return { from, name, type };
  });
  const nameSection = openSection(sections, "name");
  while (nameSection.number() !== FUNCTION_NAMES) nameSection.block();
  const namesReader = new Reader(nameSection.block());
  const names = new Map(namesReader.list(() => [namesReader.number(), String(namesReader.block())]));
  return {
    sections,
    imports,
    // These three are by a function's index.
    types: [...imports.map(({ type }) => type), ...itemsOf(Section.function, (reader) => reader.number())],
    code: [...imports.map(() => undefined), ...itemsOf(Section.code, (reader) => readCode(reader.block()))],
    names,
    exports: itemsOf(Section.export, (reader) => ({
      name: String(reader.block()),
      kind: reader.number(),
      index: reader.number(),
    })).filter(({ kind, index }) => kind !== Kind.function || names.get(index) !== UNUSED_EXPORT),
    table: readTable(sections),
    data: readData(sections),
  };
}
/** @typedef {ReturnType<typeof readModule>} Module */

/** @param {Module} module */
export const exportedFunctions = ({ exports }) =>
  exports.flatMap(({ kind, index }) => (kind === Kind.function ? [index] : []));

/**
 * The one memory, table and exception tag, and the globals, which the kernel defines and the packs import.
 * @param {Module} module
 * @param {string} build It names the memory, so that a pack of another build cannot be linked.
 */
function sharedItems({ sections }, build) {
  const single = /** @type {const} */ (["table", "memory", "tag"]).map((name) => {
    const { bytes } = openSection(sections, Section[name]);
    if (bytes[0] !== 1) throw new Error(`the module has more than one ${name}`);
    return {
      name: name === "memory" ? `build-${build}` : name,
      kind: Kind[name],
      index: 0,
      type: bytes.subarray(1),
    };
  });
  const reader = openSection(sections, Section.global);
  // Each is its type, whether it is mutable, and a constant in three parts.
  const types = reader.list(() => Buffer.from(Array.from({ length: 5 }, () => reader.number()).slice(0, 2)));
  return [
    ...single,
    ...types.map((type, index) => ({ name: `global${index}`, kind: Kind.global, index, type })),
  ];
}

/**
 * @typedef {object} Contents Functions are given by their index in the whole module.
 * @property {string} name
 * @property {number[]} functions
 * @property {{ from: string, name: string, index: number }[]} imports
 * @property {{ name: string, index: number }[]} exports
 * @property {number[][]} slots Runs of places in the function table.
 * @property {{ address: number, bytes: Buffer }[]} data
 */

/**
 * @param {Module} module
 * @param {Contents} contents
 * @param {{ build: string, keepNames: boolean }} options
 */
export function writeModule(module, contents, { build, keepNames }) {
  const isKernel = contents.name === "kernel";
  const nameOf = (/** @type {number} */ index) => module.names.get(index) ?? `unnamed${index}`;
  const codeOf = (/** @type {number} */ index) =>
    /** @type {import("./wasm-code.js").Code} */ (module.code[index]);
  const functions = orderBySimilarity(contents.functions.map((index) => codeOf(index).body)).map(
    (at) => contents.functions[at],
  );
  const imports = isKernel ? module.imports.map((each, index) => ({ ...each, index })) : contents.imports;
  const order = [...imports.map(({ index }) => index), ...functions];
  const positions = new Map(order.map((index, at) => [index, at]));
  const renumbered = (index = -1) => number(/** @type {number} */ (positions.get(index)));
  const bodies = functions.map((index) => {
    const { body, calls } = codeOf(index);
    const pieces = calls.flatMap(({ callee, start }, at) => [
      body.subarray(calls[at - 1]?.end ?? 0, start),
      renumbered(callee),
    ]);
    return Buffer.concat([...pieces, body.subarray(calls.at(-1)?.end ?? 0)]);
  });

  const shared = sharedItems(module, build);
  const exports = [
    ...(isKernel ? [...module.exports, ...shared] : []),
    // By this the loader tells that it got the right file.
    { name: `pack-${contents.name}`, kind: Kind.memory, index: 0 },
    ...contents.exports.map((each) => ({ ...each, kind: Kind.function })),
  ];
  const names = list(order.map((index, at) => [number(at), block(nameOf(index))]));
  const copied = (/** @type {number} */ id) => ({ id, body: openSection(module.sections, id).bytes });
  return writeSections([
    copied(Section.type),
    {
      id: Section.import,
      body: list([
        ...imports.map(({ from, name, index }) => [
          block(from),
          block(name),
          number(Kind.function),
          number(module.types[index]),
        ]),
        ...(isKernel
          ? []
          : shared.map(({ name, kind, type }) => [block("kernel"), block(name), number(kind), type])),
      ]),
    },
    { id: Section.function, body: list(functions.map((index) => [number(module.types[index])])) },
    ...(isKernel ? [Section.table, Section.memory, Section.tag, Section.global].map(copied) : []),
    {
      id: Section.export,
      body: list(
        exports.map(({ name, kind, index }) => [
          block(name),
          number(kind),
          kind === Kind.function ? renumbered(index) : number(index),
        ]),
      ),
    },
    {
      id: Section.element,
      body: list(
        contents.slots.map((run) => [
          segmentStart(run[0]),
          list(run.map((slot) => [renumbered(module.table.get(slot))])),
        ]),
      ),
    },
    { id: Section.code, body: list(keepCatchesApart(bodies, imports.length).map((body) => [block(body)])) },
    {
      id: Section.data,
      body: list(contents.data.map(({ address, bytes }) => [segmentStart(address), block(bytes)])),
    },
    ...(keepNames
      ? [{ id: Section.custom, body: Buffer.concat([block("name"), number(FUNCTION_NAMES), block(names)]) }]
      : []),
  ]);
}
