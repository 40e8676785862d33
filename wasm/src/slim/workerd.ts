// As ../workerd.ts, on the slim module.
import { type Compile, compilerFor } from "../compile.ts";
import main from "./slim.wasm";

export * from "../api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({ main: () => main });
