// The entry for pages and Web Workers. Bundlers recognise this way of naming the wasm file.
import { type Compile, compilerFor } from "./mapper.ts";

export * from "./api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({
  main: () => new URL("./fieldwright.wasm", import.meta.url),
  importers: () => new URL("./importers.wasm", import.meta.url),
});
