// The entry for the edge runtime of Next.js and Vercel, which imports a compiled module under this name.

import { type Compile, compilerFor } from "./compile.ts";
import main from "./fieldwright.wasm?module";
import importers from "./importers.wasm?module";

export * from "./api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({ main: () => main, importers: () => importers });
