// What each further thread of --jobs runs. It answers the set-up once it is ready, and then each piece.
import { on } from "node:events";
import { type MessagePort, parentPort } from "node:worker_threads";
import type { JobSettings } from "../bridge/job.ts";
import { Plan } from "../bridge/plan.ts";
import { init } from "../loading/loader.ts";
import type { Recipe } from "./mapping/mapping-file.ts";
import { platform } from "./platform.ts";
import { mapPiece } from "./running/pieces.ts";

export interface WorkerSetup {
  recipe: Recipe;
  settings: JobSettings;
}

export interface WorkerData extends WorkerSetup {
  modules: Map<string, WebAssembly.Module>;
}

const port = parentPort as MessagePort;
const messages = on(port, "message");
const [{ recipe, settings, modules }]: [WorkerData] = (await messages.next()).value;
// The threads then share the machine code too, so each function is optimised only once.
init((file) => modules.get(file.replace(".wasm", "")));
const plan = await Plan.compile(platform, ...recipe);
await plan.load("threads");
port.postMessage("ready");

for await (const [piece] of messages) {
  const slices = mapPiece(plan, settings, piece);
  let slice = slices.next();
  while (!slice.done) slice = slices.next();
  const buffers = slice.value?.outputs.map(({ buffer }) => buffer);
  port.postMessage(slice.value, buffers);
}
