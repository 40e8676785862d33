// As tools.ts, with the wasm embedded. For the element.
import { embeddedPlatform } from "./embedded-platform.ts";
import { type Tools, toolsFor } from "./samples.ts";

export const { inspect, suggest }: Tools = toolsFor(embeddedPlatform);
