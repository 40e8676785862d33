// The entry for pages and Web Workers, where the wasm files are served beside the script.
import { type Compile, compilerFor } from "./compile.ts";
import { fetchedPlatform } from "./fetched-platform.ts";

export * from "./api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor(fetchedPlatform);
