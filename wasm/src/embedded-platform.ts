import { adaptStream, decodeBase64 } from "./embedded.ts";
import type { Platform } from "./loader.ts";
import { importers, main } from "./wasm-base64.js";

export const embeddedPlatform: Platform = {
  main: () => decodeBase64(main),
  importers: () => decodeBase64(importers),
  adaptStream,
};
