// The entry for Cloudflare Workers, which cannot compile wasm from bytes but can import a compiled module.

import { type Compile, compilerFor } from "./compile.ts";
import main from "./fieldwright.wasm";
import importers from "./importers.wasm";

export * from "./api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({ main: () => main, importers: () => importers });
