import type { BigIntStats } from "node:fs";
import type { Job } from "../../bridge/job.ts";
import { MappingError } from "../../errors.ts";
import { namedValues, type Options, requireKnown } from "../arguments.ts";
import { causeOf, commandError } from "../exit.ts";
import { inputName, STANDARD_STREAM, tryStatInput } from "./files.ts";
import { FileReader, openReader, type Reader } from "./readers.ts";

/** How much is read between two looks at whether the file has changed. */
const WATCH_BYTES = 4 * 1024 * 1024;

/** Reads files one after another into one of a job's inputs. */
export class FileFeed {
  readonly paths: string[];
  /** Of the file that is being read. */
  reader: Reader | undefined;
  readonly #atStart: (BigIntStats | undefined)[];
  #index = -1;
  #watchedAt = 0;
  #bytesBefore = 0;

  constructor(paths: string[]) {
    this.paths = paths;
    this.#atStart = paths.map(tryStatInput);
  }

  /** The file being read, or else the last one that was. */
  get name(): string {
    return inputName(this.paths[Math.max(0, this.#index)]);
  }

  get bytesRead(): number {
    return this.#bytesBefore + (this.reader?.position ?? 0);
  }

  /** The index of the file that is read next, while none is open. */
  get nextIndex(): number | undefined {
    return this.reader ? undefined : this.#index + 1;
  }

  /** If it cannot be opened, `supply` will find that too. */
  async openNext(): Promise<Reader | undefined> {
    const index = this.#index + 1;
    this.reader = await openReader(this.paths[index], this.#atStart[index]).catch(() => undefined);
    if (this.reader) this.#index = index;
    return this.reader;
  }

  async supply(job: Job): Promise<void> {
    try {
      this.reader ??= await openReader(this.paths[++this.#index], this.#atStart[this.#index]);
      if ((await this.reader.supply(job)) > 0) return;
      if (this.reader instanceof FileReader) this.reader.watch?.checkEnd(this.reader.position);
      else this.requireUnchanged();
      job.endDocument(this.#isLast);
    } catch (cause) {
      if (cause instanceof MappingError) throw cause;
      this.requireUnchanged();
      job.breakDocument(`cannot read ${this.name}: ${causeOf(cause)}`, this.#isLast);
    }
    this.close();
  }

  /** Throws if the file that is being read has changed, other than by growing. */
  requireUnchanged(): void {
    this.#watchedAt = this.bytesRead;
    this.reader?.watch?.check();
  }

  /** The same now and then, so that a pipe gets little of a changed file. */
  watch(): void {
    if (this.bytesRead - this.#watchedAt >= WATCH_BYTES) this.requireUnchanged();
  }

  close(): void {
    this.#bytesBefore = this.bytesRead;
    this.reader?.close();
    this.reader = undefined;
  }

  get #isLast(): boolean {
    return this.#index === this.paths.length - 1;
  }
}

function pathsByName(names: string[], files: string[], named: [string, string][]): string[][] {
  const hint = `Give ${names.map((name) => `--input ${name}=FILE`).join(" ")}.`;
  if (files.length > 0) throw commandError("the mapping has 'inputs', so each file needs its name", hint);
  requireKnown("input", named, names);
  return names.map((name) => {
    const paths = named.filter(([each]) => each === name).map(([, path]) => path);
    if (paths.length === 0) throw commandError(`no file is given for the input '${name}'`, hint);
    return paths;
  });
}

/** One feed for each of the mapping's inputs. `others` are the files that have been read already. */
export function fileFeeds(names: string[], files: string[], options: Options, others: string[]): FileFeed[] {
  const named = namedValues("input", options.input);
  if (names.length === 0 && named.length > 0) {
    throw commandError("--input is for a mapping with 'inputs'", "Name the file after the mapping instead.");
  }
  const groups =
    names.length > 0 ? pathsByName(names, files, named) : [files.length ? files : [STANDARD_STREAM]];
  if ([...groups.flat(), ...others].filter((path) => path === STANDARD_STREAM).length > 1) {
    throw commandError("standard input can be read only once");
  }
  return groups.map((paths) => new FileFeed(paths));
}
