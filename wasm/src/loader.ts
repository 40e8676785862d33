import { classOf, failure, MappingError, messageOf } from "./errors.ts";
import { Instance } from "./instance.ts";
import type { MappingStream, WasmSource } from "./types.ts";

/** How one runtime comes by the wasm. */
export interface Platform {
  /** The wasm that ships with the package. */
  main(): WasmSource;
  /** Its second module, with what few mappings need. The slim module has none. */
  importers?(): WasmSource;
  /** Reads what a URL or path names, where `fetch` alone will not do. */
  open?(location: URL | string): WasmSource | Promise<WasmSource>;
  /** Lets the runtime's own kind of streams work with this one too. */
  adaptStream?(stream: MappingStream): MappingStream;
}

/** A module whose one function returns a v128. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];
const EMPTY_MODULE = /* @__PURE__ */ SIMD_PROBE.slice(0, 8);

type Part = "main" | "importers";
type Chosen = WasmSource | PromiseLike<WasmSource>;

let chosen: Partial<Record<Part, Chosen>> = {};
let loading: Partial<Record<Part, Promise<void>>> = {};
const modules: Partial<Record<Part, WebAssembly.Module>> = {};
let instance: Instance;

/**
 * Says where the WebAssembly comes from, in place of the packaged files. The next `compile` loads `wasm`; the
 * first that needs the second module loads `importers`.
 */
export function init(wasm: Chosen, importers?: Chosen): void {
  chosen = { main: wasm, importers };
  loading = {};
}

/** Loads a module once; after a failure the next call tries again. */
export function load(platform: Platform, part: Part = "main"): Promise<void> {
  loading[part] ??= loadPart(platform, part).catch(async (cause) => {
    loading[part] = undefined;
    throw await explain(cause, part);
  });
  return loading[part];
}

/**
 * The instance for new work. Call it only after `load`.
 * @internal Its type leads to the generated glue, which ships without declarations.
 */
export function currentInstance(): Instance {
  if (!instance.takesNewWork) instance = new Instance(modules.main as WebAssembly.Module);
  return instance;
}

/** @internal Links the second module into that instance; false if it has not been loaded. */
export function linkSecondModule(into: Instance): boolean {
  if (modules.importers) into.linkSecondModule(modules.importers);
  return modules.importers !== undefined;
}

async function loadPart(platform: Platform, part: Part): Promise<void> {
  let source = await (chosen[part] ?? platform[part]?.() ?? "");
  if (isLocation(source)) source = await (platform.open ?? fetch)(source);
  const compiled = await toModule(source);
  if (part === "main") instance = new Instance(compiled);
  else currentInstance().linkSecondModule(compiled);
  modules[part] = compiled;
}

function isLocation(source: WasmSource): source is URL | string {
  return typeof source === "string" || classOf(source) === "URL";
}

async function toModule(source: WasmSource): Promise<WebAssembly.Module> {
  // Not instanceof: the edge runtime of Next.js hands over a module from another realm.
  if (classOf(source) === "WebAssembly.Module") return source;
  // Naming Response would make Node load its whole fetch implementation.
  const response = source as Response;
  if (typeof response?.arrayBuffer !== "function") return WebAssembly.compile(source as BufferSource);
  if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}`);
  // Streaming compilation insists on this content type, which not every server sends.
  const streams = response.headers.get("content-type") === "application/wasm" && WebAssembly.compileStreaming;
  return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

async function explain(cause: unknown, part: Part): Promise<MappingError> {
  if (cause instanceof MappingError) return cause;
  if (typeof TextDecoder === "undefined") {
    return failure("wasm_unsupported", "this environment lacks TextDecoder and TextEncoder", {
      hint: "Under jsdom, copy both from node:util to globalThis in a set-up file.",
      cause,
    });
  }
  if (typeof WebAssembly === "undefined" || !WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    return failure("wasm_unsupported", "this runtime does not support WebAssembly SIMD", {
      hint: "Fieldwright needs Node 20, Chrome 115, Firefox 119 or Safari 16.4, or later.",
      cause,
    });
  }
  if (cause instanceof WebAssembly.CompileError && !(await mayCompile())) {
    return failure("wasm_forbidden", "compiling WebAssembly is forbidden here", {
      hint:
        "Add 'wasm-unsafe-eval' to script-src in the page's Content Security Policy (CSP). " +
        "In an edge worker, import fieldwright/fieldwright.wasm and fieldwright/importers.wasm and pass them to init().",
      cause,
    });
  }
  const [file, argument] = part === "main" ? ["fieldwright.wasm", "first"] : ["importers.wasm", "second"];
  return failure("wasm_not_loaded", `${file} could not be loaded: ${messageOf(cause)}`, {
    hint: `Serve the file and pass its URL or bytes as the ${argument} argument of init(), or import from fieldwright/inline.`,
    cause,
  });
}

function mayCompile(): Promise<boolean> {
  return WebAssembly.compile(new Uint8Array(EMPTY_MODULE)).then(
    () => true,
    () => false,
  );
}
