// The entry for Cloudflare Workers, which cannot compile wasm from bytes but can import a compiled module.
import wasm from "./fieldwright.wasm";
import { type Compile, compilerFor } from "./mapper.ts";

export * from "./api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({ packaged: () => wasm });
