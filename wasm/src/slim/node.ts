// As ../node.ts, on the slim module.
import { type Compile, compilerFor } from "../compile.ts";
import { nodePlatform } from "../node-platform.ts";

export * from "../api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({
  ...nodePlatform,
  main: () => new URL("./slim.wasm", import.meta.url),
});
