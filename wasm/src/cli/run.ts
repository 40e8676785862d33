// The commands `run` and `check`.
import { type Diagnostic, MappingError } from "../errors.ts";
import { Job, type JobSettings } from "../job.ts";
import type { LogEntry, Reject, Summary } from "../types.ts";
import { type Invocation, jsonObject, namedValues, type Options, wholeNumber } from "./arguments.ts";
import { ClosedPipe, CommandError, commandError, Exit } from "./exit.ts";
import { type FileFeed, fileFeeds } from "./file-feed.ts";
import { statInput } from "./files.ts";
import { compileMappingFile, type MappingFile } from "./mapping-file.ts";
import { Output, stopOnSignals } from "./output.ts";
import { Progress } from "./progress.ts";
import { describeCounts, printable } from "./report.ts";
import { epochMilliseconds, variableValue } from "./values.ts";

function jobSettings({ plan }: MappingFile, options: Options): JobSettings {
  const given = namedValues("var", options.var);
  const declared = given.length > 0 ? JSON.parse(plan.describe("describeMapping")).variables : undefined;
  return {
    variables: jsonObject(given.map(([name, text]) => [name, variableValue(text, declared?.[name])])),
    now: options.now === undefined ? undefined : epochMilliseconds(options.now),
    seed: options.seed === undefined ? undefined : wholeNumber("seed", options.seed),
  };
}

/** Also finds a missing file before any output is written. */
function totalBytes(paths: string[]): number | undefined {
  const stats = paths.map(statInput);
  return stats.every((each) => each.isFile()) ? stats.reduce((sum, { size }) => sum + size, 0) : undefined;
}

/** Standard input, and a file of an unknown extension, are read as JSON. */
function withFormatHint(diagnostic: Diagnostic): Diagnostic {
  const { code, line, column } = diagnostic;
  if (code !== "invalid_json" || line !== 1 || column !== 1) return diagnostic;
  return { ...diagnostic, hint: "If this is not JSON, name its format with --from." };
}

/** One pass over the files. What the handlers are told is written after each slice, so memory stays flat. */
class Pass {
  readonly #mapping: MappingFile;
  readonly #feeds: FileFeed[];
  readonly #progress: Progress;
  readonly #job: Job;
  #messages = "";
  #rejectLines = "";

  constructor(mapping: MappingFile, feeds: FileFeed[], options: Options, progress: Progress) {
    this.#mapping = mapping;
    this.#feeds = feeds;
    this.#progress = progress;
    this.#job = new Job(mapping.plan, {
      ...jobSettings(mapping, options),
      onReject: (reject) => this.#onReject(reject),
      onLog: (entry) => this.#onLog(entry),
    });
  }

  async run(output: Output | undefined, rejects: Output | undefined): Promise<Summary> {
    try {
      while (!this.#job.done) await this.#turn(output, rejects);
      return this.#job.summary();
    } catch (error) {
      if (!(error instanceof MappingError)) throw error;
      const lines = error.diagnostics.map((each) =>
        this.#mapping.reporter.inRun(this.#inputName, withFormatHint(each)),
      );
      throw new CommandError(lines.join("\n"));
    } finally {
      this.#progress.clear();
      this.#job.close();
      for (const feed of this.#feeds) await feed.close();
    }
  }

  async #turn(output: Output | undefined, rejects: Output | undefined): Promise<void> {
    const job = this.#job;
    if (job.needsInput) await this.#feeds[job.wantedInput].supply(job);
    const bytes = job.advance();
    // With nothing to write, nothing else would let a signal be heard.
    await (output && bytes.length > 0 ? output.write(bytes) : new Promise(setImmediate));
    try {
      job.settle();
    } finally {
      await this.#flush(rejects);
    }
    const bytesFed = this.#feeds.reduce((sum, feed) => sum + feed.bytesFed, 0);
    this.#progress.update(bytesFed, job.counts.read);
  }

  async #flush(rejects: Output | undefined): Promise<void> {
    const [messages, rejectLines] = [this.#messages, this.#rejectLines];
    this.#messages = "";
    this.#rejectLines = "";
    if (messages) {
      this.#progress.clear();
      await new Promise((done) => process.stderr.write(messages, done));
    }
    if (rejectLines) await rejects?.write(rejectLines);
  }

  /** A record of inputs read side by side comes from all of them. */
  get #inputName(): string {
    return this.#feeds.map((feed) => feed.name).join(", ");
  }

  #onReject(reject: Reject): void {
    this.#messages += `${this.#mapping.reporter.inRun(this.#inputName, reject.diagnostic)}\n`;
    this.#rejectLines += `${JSON.stringify({ file: this.#inputName, ...reject })}\n`;
  }

  #onLog({ kind, text, record }: LogEntry): void {
    this.#messages += `${kind}: record ${record}: ${printable(text)}\n`;
  }
}

async function mapFiles(
  mapping: MappingFile,
  files: string[],
  options: Options,
  writes: boolean,
): Promise<Summary> {
  stopOnSignals();
  const feeds = fileFeeds(mapping.plan.description.inputNames, files, options);
  const inputs = feeds.flatMap((feed) => feed.paths);
  const writesToTerminal = writes && options.output === undefined && process.stdout.isTTY;
  const progress = new Progress(process.stderr.isTTY && !writesToTerminal, totalBytes(inputs));
  const pass = new Pass(mapping, feeds, options, progress);

  const protectedPaths = [...mapping.paths, ...inputs];
  const output = writes ? await Output.open(options.output, protectedPaths) : undefined;
  const rejects =
    options.rejects === undefined ? undefined : await Output.open(options.rejects, protectedPaths);
  if (output && rejects?.replacesSameFileAs(output))
    throw commandError("-o and --rejects name the same file");

  const summary = await pass.run(output, rejects).catch(async (error) => {
    // The rejects among the records that the reader did take are still wanted.
    if (error instanceof ClosedPipe) await rejects?.commit();
    throw error;
  });
  await rejects?.commit();
  await output?.commit();
  for (const warning of summary.warnings) console.error(mapping.reporter.inMapping(warning));
  return summary;
}

function exitStatus({ counts }: Summary): number {
  return counts.rejected > 0 ? Exit.rejected : Exit.ok;
}

export async function runCommand({ operands: [path, ...files], options }: Invocation): Promise<number> {
  const summary = await mapFiles(await compileMappingFile(path, options, files), files, options, true);
  if (process.stderr.isTTY || summary.counts.rejected > 0) console.error(describeCounts(summary.counts));
  return exitStatus(summary);
}

export async function checkCommand({ operands: [path, ...files], options }: Invocation): Promise<number> {
  const mapping = await compileMappingFile(path, options, files);
  if (files.length === 0 && options.input === undefined) {
    console.log(`${path}: ok`);
    return Exit.ok;
  }
  const summary = await mapFiles(mapping, files, options, false);
  console.log(`${path}: ${describeCounts(summary.counts)}`);
  return exitStatus(summary);
}
