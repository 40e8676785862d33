// The entry for Node, Deno and Bun.
import { type Compile, compilerFor } from "./compile.ts";
import { nodePlatform } from "./node-platform.ts";

export * from "./api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor(nodePlatform);
