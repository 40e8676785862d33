// As ../inline.ts, on the slim module.
import { type Compile, compilerFor } from "../compile.ts";
import { adaptStream, decodeBase64 } from "../embedded.ts";
import { main } from "./slim-base64.js";

export * from "../api.ts";

export const compile: Compile = /* @__PURE__ */ compilerFor({ main: () => decodeBase64(main), adaptStream });
