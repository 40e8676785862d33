// Whether a run takes further threads, and for which of its files.
import { availableParallelism } from "node:os";
import { type Options, wholeNumber } from "../arguments.ts";
import { commandError } from "../exit.ts";
import { seekableSize } from "../files/files.ts";
import type { MappingFile } from "../mapping/mapping-file.ts";
import type { PieceWorker } from "./piece-worker.ts";

export interface ThreadUse {
  /** Beside the main thread. */
  workers: PieceWorker[];
  /** The indexes of the files to cut into pieces, in order. */
  filesToCut: number[];
}

const LARGE_INPUT_BYTES = 16e6;
/** From here on the threads start at once. Below it, starting them would slow a quick mapping. */
const LONG_RUN_BYTES = 80e6;
/** In a smaller file, reading its start again for each piece costs what the threads gain. */
const WORTH_CUTTING_BYTES = 1e6;
const MOST_THREADS_UNASKED = 4;
const MOST_THREADS = 64;

const sumOf = (sizes: number[]): number => sizes.reduce((sum, size) => sum + size, 0);

/** Starts the threads that these files call for, so that they are ready once the mapping is compiled. */
export async function startThreads(files: string[], { jobs }: Options): Promise<ThreadUse | undefined> {
  const asked = jobs === undefined ? undefined : wholeNumber("jobs", jobs);
  if (asked !== undefined && (asked < 1 || asked > MOST_THREADS)) {
    throw commandError(`--jobs must be from 1 to ${MOST_THREADS}, not ${asked}`);
  }
  const sizes = files.map(seekableSize);
  const least = Math.min(WORTH_CUTTING_BYTES, sumOf(sizes) / 32);
  const bytes = sumOf(sizes.filter((size) => size >= least));
  const count =
    asked ?? (bytes > LARGE_INPUT_BYTES ? Math.min(MOST_THREADS_UNASKED, availableParallelism()) : 1);
  if (count === 1 || bytes === 0) return undefined;
  const { PieceWorker } = await import("./piece-worker.ts");
  const start = asked !== undefined ? "awaited" : bytes > LONG_RUN_BYTES ? "early" : "late";
  return {
    workers: Array.from({ length: count - 1 }, () => new PieceWorker(start)),
    // The pieces of later files need the start of the first, however short that is.
    filesToCut: sizes.flatMap((size, index) => (size > 0 && (size >= least || index === 0) ? [index] : [])),
  };
}

/** Ends those threads, unless the mapping can use them. */
export function keepThreads(
  use: ThreadUse | undefined,
  { plan, recipe: [, , { functions }] }: MappingFile,
): ThreadUse | undefined {
  // A JavaScript function may keep something between calls.
  if (plan.description.splits && !functions?.length) return use;
  for (const worker of use?.workers ?? []) worker.close();
  return undefined;
}
