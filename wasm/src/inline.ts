// The entry with the wasm embedded, for a bundler that would lose the file.
import { type Compile, compilerFor } from "./mapper.ts";
import base64 from "./wasm-base64.js";

export * from "./api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({
  packaged() {
    const binary = atob(base64);
    return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  },
});
