// The entry with the wasm embedded, for a bundler that would lose the file.
import { type Compile, compilerFor } from "./mapper.ts";
import { importers, main } from "./wasm-base64.js";

export * from "./api.ts";

function decode(base64: string): Uint8Array {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

export const compile: Compile = /* @__PURE__ */ compilerFor({
  main: () => decode(main),
  importers: () => decode(importers),
});
