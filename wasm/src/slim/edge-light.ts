// As ../edge-light.ts, on the slim module.
import { type Compile, compilerFor } from "../compile.ts";
import main from "./slim.wasm?module";

export * from "../api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({ main: () => main });
