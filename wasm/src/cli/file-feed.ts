import type { Job } from "../job.ts";
import { spellingHint } from "../options.ts";
import { namedValues, type Options } from "./arguments.ts";
import { commandError } from "./exit.ts";
import { inputName, readChunks, STANDARD_STREAM } from "./files.ts";

/** Reads files one after another into one of a job's inputs. */
export class FileFeed {
  readonly paths: string[];
  bytesFed = 0;
  #index = -1;
  #chunks: AsyncGenerator<Uint8Array, void> | undefined;
  #chunk: Uint8Array = new Uint8Array();
  #offset = 0;

  constructor(paths: string[]) {
    this.paths = paths;
  }

  /** The file being read, or else the last one that was. */
  get name(): string {
    return inputName(this.paths[Math.max(0, this.#index)]);
  }

  async supply(job: Job): Promise<void> {
    if (this.#offset === this.#chunk.length) {
      this.#chunks ??= readChunks(this.paths[++this.#index]);
      const { done, value } = await this.#chunks.next();
      if (done) {
        this.#chunks = undefined;
        return job.endDocument(this.#index === this.paths.length - 1);
      }
      this.#chunk = value;
      this.#offset = 0;
    }
    const end = job.feed(this.#chunk, this.#offset);
    this.bytesFed += end - this.#offset;
    this.#offset = end;
  }

  /** An open pipe would keep the process alive. */
  async close(): Promise<void> {
    await this.#chunks?.return();
  }
}

function pathsByName(names: string[], files: string[], named: [string, string][]): string[][] {
  const hint = `Give ${names.map((name) => `--input ${name}=FILE`).join(" ")}.`;
  if (files.length > 0) throw commandError("the mapping has 'inputs', so each file needs its name", hint);
  for (const [name] of named) {
    if (!names.includes(name))
      throw commandError(`the mapping has no input '${name}'`, spellingHint(name, names));
  }
  return names.map((name) => {
    const paths = named.filter(([each]) => each === name).map(([, path]) => path);
    if (paths.length === 0) throw commandError(`no file is given for the input '${name}'`, hint);
    return paths;
  });
}

/** One feed for each of the mapping's inputs. */
export function fileFeeds(names: string[], files: string[], options: Options): FileFeed[] {
  const named = namedValues("input", options.input);
  if (names.length === 0 && named.length > 0) {
    throw commandError("--input is for a mapping with 'inputs'", "Name the file after the mapping instead.");
  }
  const groups =
    names.length > 0 ? pathsByName(names, files, named) : [files.length ? files : [STANDARD_STREAM]];
  if (groups.flat().filter((path) => path === STANDARD_STREAM).length > 1) {
    throw commandError("standard input can be read only once");
  }
  return groups.map((paths) => new FileFeed(paths));
}
