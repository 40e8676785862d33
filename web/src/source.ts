// Reading and printing mappings as people write them, shared with the command.
export { offsetAt, type Range } from "../../wasm/src/source/locate.ts";
export { MappingSource } from "../../wasm/src/source/mapping-source.ts";
export { printJson, printYaml, toJson } from "../../wasm/src/source/print.ts";
export { writtenText } from "../../wasm/src/source/yaml-to-json.ts";
export { JsonText } from "../../wasm/src/values/stringify.ts";
