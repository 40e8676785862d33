import {
  accessSync,
  type BigIntStats,
  constants,
  fchmodSync,
  fstatSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ClosedPipe, commandError, Exit, systemError } from "./exit.ts";
import { inputName, isGzipped, STANDARD_STREAM, tryStatInput } from "./files.ts";
import { unfinished } from "./signals.ts";
import { fileSink, gzipSink, pipeSink, type Sink, streamSink } from "./sinks.ts";

function identityOf(stats: BigIntStats | undefined): string | undefined {
  // Some of Windows' file systems number no file.
  return stats?.isFile() && stats.ino !== 0n ? `${stats.dev}:${stats.ino}` : undefined;
}

function refuseOverwriting(target: BigIntStats | undefined, name: string, inputs: string[]): void {
  const identity = identityOf(target);
  const input = identity && inputs.find((each) => identityOf(tryStatInput(each)) === identity);
  if (!input) return;
  throw commandError(
    `cannot write ${name}: it is the same file as the input (${inputName(input)})`,
    "Write to another file.",
  );
}

/** Where writing to `path` would land, even through a link to a file that does not exist yet. */
function followLinks(path: string): string {
  const folder = realpathSync(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

async function writing<T>(name: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "EPIPE") throw new ClosedPipe(name);
    throw systemError(`write ${name}`, cause);
  }
}

interface Replacement {
  temporary: string;
  target: string;
}

async function openSink(path: string, existing?: BigIntStats): Promise<[Sink, Replacement?]> {
  // A pipe or a device cannot be replaced.
  if (existing?.isFIFO() && process.platform !== "win32") return [await pipeSink(path)];
  if (existing && !existing.isFile()) return [fileSink(openSync(path, "w"))];
  if (existing) accessSync(path, constants.W_OK);
  const target = followLinks(path);
  const temporary = join(dirname(target), `.fieldwright-${Math.random().toString(36).slice(2)}.tmp`);
  const descriptor = openSync(temporary, "wx");
  unfinished.add(temporary);
  if (existing) fchmodSync(descriptor, Number(existing.mode));
  return [fileSink(descriptor), { temporary, target }];
}

/** Standard output, or a file that takes its place only on `commit`. */
export class Output {
  readonly name: string;
  readonly #sink: Sink;
  readonly #identity: string | undefined;
  readonly #replacement: Replacement | undefined;

  private constructor(
    name: string,
    existing: BigIntStats | undefined,
    sink: Sink,
    replacement?: Replacement,
  ) {
    this.name = name;
    this.#sink = sink;
    this.#identity = identityOf(existing) ?? replacement?.target;
    this.#replacement = replacement;
  }

  /** Refuses to write over any of `inputs`. */
  static async open(path: string | undefined, inputs: string[]): Promise<Output> {
    if (path === undefined || path === STANDARD_STREAM) {
      const stats = fstatSync(1, { bigint: true });
      refuseOverwriting(stats, "standard output", inputs);
      return new Output("standard output", stats, stats.isFile() ? fileSink(1) : streamSink(process.stdout));
    }
    const existing = await writing(path, () => statSync(path, { bigint: true, throwIfNoEntry: false }));
    refuseOverwriting(existing, path, inputs);
    const [sink, replacement] = await writing(path, () => openSink(path, existing));
    return new Output(path, existing, isGzipped(path) ? await gzipSink(sink) : sink, replacement);
  }

  /** No file takes its place until all are complete, and no signal is heard between the first and the last. */
  static async commit(outputs: Output[]): Promise<void> {
    for (const output of outputs) await writing(output.name, () => output.#sink.close());
    for (const output of outputs) output.#replace();
  }

  /** Whether one would destroy what the other writes. */
  collidesWith(other: Output): boolean {
    const replaces = Boolean(this.#replacement ?? other.#replacement);
    return replaces && this.#identity === other.#identity;
  }

  write(data: Uint8Array | string): Promise<void> {
    return writing(this.name, () => this.#sink.write(typeof data === "string" ? Buffer.from(data) : data));
  }

  #replace(): void {
    if (!this.#replacement) return;
    try {
      renameSync(this.#replacement.temporary, this.#replacement.target);
    } catch (cause) {
      throw systemError(`write ${this.name}`, cause);
    }
    unfinished.delete(this.#replacement.temporary);
  }
}

/** The whole result of a command, to a file or standard output. */
export async function print(text: string, path?: string, inputs: string[] = []): Promise<number> {
  const output = await Output.open(path, inputs);
  await output.write(text);
  await Output.commit([output]);
  return Exit.ok;
}
