// The loader that Emscripten generates for wasm/bindings/bindings.cpp, which documents each function.

export interface Bindings {
  initialize(hashSeed: number): number;
  noteImportersLinked(): number;
  stage(size: number): number;
  compile(mappingSize: number): number;
  describeMapping(mapper: number): number;
  describeLineage(mapper: number): number;
  suggest(nameSize: number): number;
  start(mapper: number, flags: number, now: number, seed: number, trace: number): number;
  reserve(run: number, capacity: number, markDecoded: boolean): number;
  advance(run: number, committed: number, ending: number): number;
  destroyMapper(mapper: number): number;
  destroyRun(run: number): number;
}

export default function createBindings(settings: {
  host: object;
  instantiate(imports: WebAssembly.Imports): WebAssembly.Instance;
}): Bindings;
