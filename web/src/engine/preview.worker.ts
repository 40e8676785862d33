import { compile } from "fieldwright";
import { type PreviewRequest, preview } from "./preview.ts";

// Loaded ahead, so that the first run's time is its own. If it fails, that run says why.
const loaded = compile({}).then(
  (mapper) => mapper.dispose(),
  () => {},
);

addEventListener("message", async ({ data }: MessageEvent<PreviewRequest>) => {
  await loaded;
  postMessage(await preview(data));
});
