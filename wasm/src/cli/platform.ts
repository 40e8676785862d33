import type { Platform } from "../loader.ts";
import { nodePlatform } from "../node-platform.ts";

/** The command is bundled into a folder of its own, so the wasm is not beside it. */
export const platform: Platform = {
  ...nodePlatform,
  main: () => new URL("../fieldwright.wasm", import.meta.url),
  importers: () => new URL("../importers.wasm", import.meta.url),
};
