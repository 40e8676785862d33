/// <reference lib="esnext.disposable" preserve="true" />
import { type Diagnostic, failure, kindOf } from "./errors.ts";
import { advanceWith, documentFeeds, type Feed, finish, RecordFeed } from "./feeds.ts";
import { Flag, Job, type JobSettings } from "./job.ts";
import type { Platform } from "./loader.ts";
import { badOption, isPlainObject, runSettings, traceSettings } from "./options.ts";
import { Plan } from "./plan.ts";
import { joinBytes, RunResult } from "./result.ts";
import { JobStream } from "./stream.ts";
import { decodeText } from "./text.ts";
import type {
  CompileOptions,
  Input,
  Lineage,
  MappedRecord,
  Mapping,
  MappingStream,
  Result,
  RunOptions,
  Summary,
  TracedRecord,
  TraceOptions,
} from "./types.ts";
import { parseLines, parseValue } from "./values/parse.ts";
import { stringifyValue } from "./values/stringify.ts";

/** A compiled mapping. Each run owns its state, so runs and streams may interleave. */
export class Mapper {
  readonly #plan: Plan;
  #disposed = false;
  #mapping: Record<string, unknown> | undefined;
  #lineage: Lineage | undefined;

  /** @internal */
  constructor(plan: Plan) {
    this.#plan = plan;
  }

  /** The mapping in the native format. */
  get mapping(): Record<string, unknown> {
    this.#mapping ??= parseValue(this.#plan.describe("describeMapping")) as Record<string, unknown>;
    return this.#mapping;
  }

  /** What `compile` found doubtful but not wrong. */
  get warnings(): Diagnostic[] {
    return this.#plan.description.warnings;
  }

  /** Which input fields each output field comes from. */
  get lineage(): Lineage {
    this.#lineage ??= JSON.parse(this.#plan.describe("describeLineage")) as Lineage;
    return this.#lineage;
  }

  /** Maps a whole document, or several. */
  run<T = MappedRecord>(input: Input, options?: RunOptions): Result<T> {
    const feeds = documentFeeds(input, this.#inputNames());
    const job = new Job(this.#plan, runSettings(options), flagsFor(input));
    const bytes = joinBytes(finish(job, feeds));
    return new RunResult<T>(bytes, job.summary(), this.#plan.description);
  }

  /** Maps JavaScript values, whatever formats the mapping names. */
  map<T = MappedRecord>(records: readonly unknown[], options?: RunOptions): T[] {
    this.#requireUsable();
    const feeds = [new RecordFeed(records)];
    const job = new Job(this.#plan, runSettings(options), Flag.recordsIn | Flag.recordsOut);
    return finish(job, feeds).flatMap((lines) => parseLines(decodeText(lines))) as T[];
  }

  /** Maps a document only as far as its output records are taken. */
  records<T = MappedRecord>(input: Input, options?: RunOptions): Generator<T, Summary> {
    const feeds = documentFeeds(input, this.#inputNames());
    return iterate(this.#startLater(runSettings(options), flagsFor(input) | Flag.recordsOut), feeds);
  }

  /** Maps one document from a stream of bytes: `body.pipeThrough(mapper.stream())`. */
  stream(options?: RunOptions): MappingStream {
    if (this.#inputNames().length > 0) {
      throw failure("bad_input", "a stream carries one document, but the mapping has 'inputs'", {
        hint: "Pass a document for each name to run() or records().",
      });
    }
    return new JobStream(this.#startLater(runSettings(options), Flag.streaming));
  }

  /** Shows the first records after each step. A bad record is shown, not thrown. */
  trace(input: Input, options?: TraceOptions): TracedRecord[] {
    const feeds = documentFeeds(input, this.#inputNames());
    const job = new Job(this.#plan, traceSettings(options), flagsFor(input));
    return JSON.parse(decodeText(joinBytes(finish(job, feeds))));
  }

  /** Frees the compiled mapping at once. Runs, iterators and streams that exist already can finish. */
  dispose(): void {
    this.#disposed = true;
    this.#plan.release();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #requireUsable(): void {
    if (!this.#disposed) return;
    throw failure("disposed", "the mapper has been disposed", { hint: "Compile it again." });
  }

  #inputNames(): string[] {
    this.#requireUsable();
    return this.#plan.description.inputNames;
  }

  #startLater(settings: JobSettings, flags: number): () => Job {
    const start = () => new Job(this.#plan, settings, flags);
    // Only the core can check variables, and a mistake in them should throw from the call that made it.
    if (settings.variables !== undefined) start().close();
    return start;
  }
}

/** No documents at all are no records, even in a format whose documents cannot be empty. */
function flagsFor(input: Input): number {
  return Array.isArray(input) && input.length === 0 ? Flag.recordsIn : 0;
}

function* iterate<T>(start: () => Job, feeds: Feed[]): Generator<T, Summary> {
  const job = start();
  try {
    do {
      const records = parseLines(decodeText(advanceWith(job, feeds))) as T[];
      // Handlers hear of a slice before its records are taken, as the caller may stop at any of them; but an
      // error comes after the good records.
      let thrown: { error: unknown } | undefined;
      try {
        job.settle();
      } catch (error) {
        thrown = { error };
        job.close();
      }
      yield* records;
      if (thrown) throw thrown.error;
    } while (!job.done);
    return job.summary();
  } finally {
    job.close();
  }
}

function mappingText(mapping: Mapping): string {
  if (typeof mapping === "string") return mapping;
  if (Array.isArray(mapping) || isPlainObject(mapping)) return stringifyValue(mapping, "the mapping");
  throw failure("bad_mapping", `a mapping must be an object or its text, not ${kindOf(mapping)}`);
}

/** Loads the WebAssembly if this is the first call, and compiles a mapping. Rejects with every mistake in it. */
export type Compile = (mapping: Mapping, options?: CompileOptions) => Promise<Mapper>;

export function compilerFor(platform: Platform): Compile {
  return async (mapping, options = {}) => {
    if (!isPlainObject(options)) throw badOption("the options", "an object", options);
    // Both are read before the first await, so that later changes to them have no effect.
    const texts = [mappingText(mapping), stringifyValue(options, "the options")] as const;
    return new Mapper(await Plan.compile(platform, ...texts));
  };
}
