// The entry with the wasm embedded, for a bundler that would lose the file.
import { type Compile, compilerFor } from "./compile.ts";
import { embeddedPlatform } from "./embedded-platform.ts";

export * from "./api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor(embeddedPlatform);
