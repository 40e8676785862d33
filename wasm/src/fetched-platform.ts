import type { Platform } from "./loader.ts";

/** Vite and webpack recognise this way of naming a file, and copy it. */
export const fetchedPlatform: Platform = {
  main: () => new URL("./fieldwright.wasm", import.meta.url),
  importers: () => new URL("./importers.wasm", import.meta.url),
};
