// The loader that Emscripten generates for wasm/bindings/bindings.cpp, which documents each function.

export interface Bindings {
  initialize(hashSeed: number): number;
  noteSecondModuleLinked(): number;
  stage(role: number, size: number): number;
  compile(): number;
  describe(mapper: number, topic: number, named: number): number;
  spell(): number;
  start(mapper: number, flags: number, now: number, seed: number, trace: number): number;
  reserve(run: number, capacity: number, markDecoded: boolean): number;
  advance(run: number, committed: number, ending: number): number;
  showOutput(run: number, named: number): number;
  /** The slim module lacks this. */
  perform(task: number, run: number): number;
  destroyMapper(mapper: number): number;
  destroyRun(run: number): number;
}

export default function createBindings(settings: {
  host: object;
  instantiate(imports: WebAssembly.Imports): WebAssembly.Instance;
}): Bindings;
