import { Flag, Job, type JobSettings } from "../../bridge/job.ts";
import type { Diagnostic } from "../../errors.ts";
import type { LogEntry, Reject, Summary } from "../../types.ts";
import type { Destinations } from "../files/destinations.ts";
import type { FileFeed } from "../files/file-feed.ts";
import { inputName } from "../files/files.ts";
import { FileReader } from "../files/readers.ts";
import { listenForSignals } from "../files/signals.ts";
import type { MappingFile } from "../mapping/mapping-file.ts";
import { printable } from "../reporting/printable.ts";
import type { Progress } from "../reporting/progress.ts";
import { reported, withFormatHint } from "../reporting/report.ts";
import type { ThreadUse } from "./thread-use.ts";
import type { Threads } from "./threads.ts";

/** One pass over the files. What the handlers are told is written after each slice, so memory stays flat. */
export class Pass {
  readonly #mapping: MappingFile;
  readonly #feeds: FileFeed[];
  readonly #progress: Progress;
  readonly #settings: JobSettings;
  readonly #job: Job;
  #destinations!: Destinations;
  #messages = "";
  #rejectLines = "";

  constructor(mapping: MappingFile, feeds: FileFeed[], settings: JobSettings, progress: Progress) {
    this.#mapping = mapping;
    this.#feeds = feeds;
    this.#progress = progress;
    this.#settings = settings;
    try {
      const onReject = (reject: Reject) => this.#onReject(reject);
      const onLog = (entry: LogEntry) => this.#onLog(entry);
      this.#job = new Job(mapping.plan, { ...settings, onReject, onLog }, Flag.answersLookups);
    } catch (error) {
      throw reported(error, (diagnostic) => mapping.reporter.inMapping(diagnostic));
    }
  }

  async run(destinations: Destinations, use: ThreadUse | undefined): Promise<Summary> {
    const job = this.#job;
    this.#destinations = destinations;
    try {
      await this.#mapAll(use);
      return job.summary();
    } catch (error) {
      throw reported(error, (diagnostic) => this.#show(diagnostic));
    } finally {
      this.#progress.clear();
      job.close();
      for (const feed of this.#feeds) feed.close();
    }
  }

  async #mapAll(use: ThreadUse | undefined): Promise<void> {
    try {
      if (use) await this.#mapOnThreads(use);
      while (!this.#job.done) await this.#turn();
    } finally {
      // Also after an error, as a file that has changed is its likely cause.
      for (const feed of this.#feeds) feed.requireUnchanged();
    }
  }

  async #turn(): Promise<void> {
    const job = this.#job;
    const feed = this.#feeds[job.wantedInput];
    if (job.needsLookup) await job.lookUp();
    // A pipe may have nothing more for a long time.
    else if (job.gathersKeys && !(feed.reader instanceof FileReader)) job.askNow();
    else if (job.needsInput) await feed.supply(job);
    await this.#deliver([job.advance(false), ...job.named]);
  }

  /** Takes the job past the last piece; the rest is left for one thread. */
  async #mapOnThreads({ workers, filesToCut }: ThreadUse): Promise<void> {
    const [job, [feed], { recipe }] = [this.#job, this.#feeds, this.#mapping];
    const { Threads } = await import("./threads.ts");
    const threads = new Threads({ recipe, settings: this.#settings }, workers);
    try {
      for (const index of filesToCut) {
        while (!job.done && !(job.needsInput && feed.nextIndex === index)) await this.#turn();
        if (job.done) return;
        await this.#mapInPieces(threads, index);
      }
    } finally {
      threads.close();
    }
  }

  async #mapInPieces(threads: Threads, index: number): Promise<void> {
    const [job, [feed], { plan }] = [this.#job, this.#feeds, this.#mapping];
    const reader = await feed.openNext();
    if (!(reader instanceof FileReader)) return;
    const goesOn = () => !job.done && feed.reader === reader;
    const mapUpTo = async (position: number) => {
      reader.end = position;
      while (goesOn() && (!job.needsInput || reader.position < position)) await this.#turn();
      reader.end = Number.POSITIVE_INFINITY;
      return goesOn();
    };
    await threads.map({ plan, job, reader, index, mapUpTo, deliver: (outputs) => this.#deliver(outputs) });
  }

  /** Writes what the job has just made, and all that it has to tell. */
  async #deliver(outputs: Uint8Array[]): Promise<void> {
    for (const feed of this.#feeds) feed.watch();
    await this.#destinations.write(outputs);
    try {
      this.#job.settle();
    } finally {
      if (this.#messages) await this.#flush();
    }
    const bytesRead = this.#feeds.reduce((sum, feed) => sum + feed.bytesRead, 0);
    this.#progress.update(bytesRead, this.#job.counts.read);
    await listenForSignals();
  }

  async #flush(): Promise<void> {
    const [messages, rejectLines] = [this.#messages, this.#rejectLines];
    this.#messages = "";
    this.#rejectLines = "";
    this.#progress.clear();
    await new Promise((done) => process.stderr.write(messages, done));
    if (rejectLines) await this.#destinations.writeRejects(rejectLines);
  }

  /** A record of inputs read side by side comes from all of them, unless the fault names one. */
  #fileOf({ input, file }: Diagnostic): string {
    const feed = this.#feeds[this.#mapping.plan.description.inputNames.indexOf(input ?? "")];
    if (feed) return feed.name;
    if (file !== undefined && this.#feeds.length === 1) return inputName(file);
    return this.#feeds.map(({ name }) => name).join(", ");
  }

  #show(diagnostic: Diagnostic): string {
    return this.#mapping.reporter.inRun(this.#fileOf(diagnostic), withFormatHint(diagnostic));
  }

  #onReject(reject: Reject): void {
    for (const diagnostic of reject.diagnostics) this.#messages += `${this.#show(diagnostic)}\n`;
    if (!this.#destinations.keepsRejects) return;
    this.#rejectLines += `${JSON.stringify({ file: this.#fileOf(reject.diagnostic), ...reject })}\n`;
  }

  #onLog({ kind, text, record }: LogEntry): void {
    this.#messages += `${kind}: record ${record}: ${printable(text)}\n`;
  }
}
