// As ../production.ts, on the slim module.
import { type Compile, compilerFor } from "../compile.ts";
import { adaptStream, decodeBase64 } from "../embedded.ts";
import { main } from "./slim-base64.js";

export * from "../api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor(
  (import.meta as { env?: { SSR?: boolean } }).env?.SSR === false
    ? { main: () => new URL("./slim.wasm", import.meta.url) }
    : { main: () => decodeBase64(main), adaptStream },
);
