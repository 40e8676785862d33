// Streams one file through the mapping. The page cancels it by ending the worker.
import { type Counts, compile, type Reject } from "fieldwright";
import { MappingSource } from "../source.ts";
import { compileOptions, objectIn } from "../work/options.ts";
import type { Work } from "../work/work.ts";

export interface FileRequest {
  work: Work;
  file: File;
}

export type FileReply =
  | { type: "progress"; bytes: number }
  | { type: "done"; output: Blob; rejects: Blob; counts: Counts }
  | { type: "failed"; message: string };

/** Those of the command: a stream's own defaults are made for a small edge worker. */
const LIMITS = { recordBytes: 64 * 2 ** 20, heldBytes: 2 ** 30 };
const REJECTS_PER_BLOB = 5000;

const reply = (message: FileReply) => postMessage(message);

async function mapFile({ work, file }: FileRequest): Promise<FileReply> {
  const mapping = new MappingSource(work.mapping).toMapping();
  const mapper = await compile(mapping, { ...compileOptions(work), limits: LIMITS });

  // Blobs live outside the JavaScript heap, and the browser may move them to disk.
  const rejects: Blob[] = [];
  const lines: string[] = [];
  function onReject(reject: Reject): void {
    if (lines.push(`${JSON.stringify(reject)}\n`) === REJECTS_PER_BLOB)
      rejects.push(new Blob(lines.splice(0)));
  }

  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      reply({ type: "progress", bytes });
      controller.enqueue(chunk);
    },
  });
  const stream = mapper.stream({ variables: objectIn(work, "variables"), onReject });
  const output = new Response(file.stream().pipeThrough(counter).pipeThrough(stream)).blob();
  // `done` has the run's own error, where the response only says that it failed.
  output.catch(() => {});
  const { counts } = await stream.done;
  return { type: "done", output: await output, rejects: new Blob([...rejects, ...lines]), counts };
}

addEventListener("message", ({ data }: MessageEvent<FileRequest>) => {
  mapFile(data).then(reply, (error: Error) => reply({ type: "failed", message: error.message }));
});
