// As ../browser.ts, on the slim module.
import { type Compile, compilerFor } from "../compile.ts";

export * from "../api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({
  main: () => new URL("./slim.wasm", import.meta.url),
});
