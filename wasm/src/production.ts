// The entry for production builds for browsers. Vite copies the wasm files, but Rollup and esbuild do not, and
// all three set the same conditions. Only Vite fills in `import.meta.env`, and it then drops the embedded copy.
import { type Compile, compilerFor } from "./compile.ts";
import { embeddedPlatform } from "./embedded-platform.ts";
import { fetchedPlatform } from "./fetched-platform.ts";

export * from "./api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor(
  (import.meta as { env?: { SSR?: boolean } }).env?.SSR === false ? fetchedPlatform : embeddedPlatform,
);
