import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { constants } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { ClosedPipe, commandError, systemError } from "./exit.ts";
import { inputName, STANDARD_STREAM, statInput } from "./files.ts";

/** Temporary files, removed however the process ends. */
const unfinished = new Set<string>();

process.on("exit", () => {
  for (const path of unfinished) fs.rmSync(path, { force: true });
});

/** Makes a signal run the clean-up above, and then end the process as it would have. */
export function stopOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => {
      const note = unfinished.size > 0 ? "; no file was changed" : "";
      console.error(`${process.stderr.isTTY ? "\n" : ""}error: interrupted by ${signal}${note}`);
      process.exit(128 + constants.signals[signal]);
    });
  }
}

function refuseOverwriting(target: fs.Stats | undefined, name: string, inputs: string[]): void {
  if (!target?.isFile()) return;
  for (const input of inputs) {
    const { dev, ino } = statInput(input);
    if (dev === target.dev && ino === target.ino) {
      throw commandError(
        `cannot write ${name}: it is the same file as the input (${inputName(input)})`,
        "Write to another file.",
      );
    }
  }
}

/** Where writing to `path` would land, even through a link to a file that does not exist yet. */
function followLinks(path: string): string {
  const folder = fs.realpathSync(dirname(path));
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(folder, fs.readlinkSync(path))) : join(folder, basename(path));
}

interface Replacement {
  temporary: string;
  target: string;
}

/** Standard output, or a file that takes its place only on `commit`. */
export class Output {
  readonly #name: string;
  readonly #stream: Writable;
  readonly #replacement: Replacement | undefined;

  private constructor(name: string, stream: Writable, replacement?: Replacement) {
    this.#name = name;
    this.#stream = stream;
    this.#replacement = replacement;
    // Each write's callback gets the error too.
    stream.on("error", () => {});
  }

  /** Refuses to write over any of `inputs`. */
  static async open(path: string | undefined, inputs: string[]): Promise<Output> {
    if (path === undefined || path === STANDARD_STREAM) {
      refuseOverwriting(fs.fstatSync(1), "standard output", inputs);
      return new Output("standard output", process.stdout);
    }
    const existing = await writing(path, async () => fs.statSync(path, { throwIfNoEntry: false }));
    refuseOverwriting(existing, path, inputs);
    return writing(path, async () => {
      // A device or a pipe cannot be replaced.
      if (existing && !existing.isFile()) return new Output(path, await openStream(path, "w"));
      if (existing) fs.accessSync(path, fs.constants.W_OK);
      const target = followLinks(path);
      const temporary = join(dirname(target), `.fieldwright-${randomUUID()}.tmp`);
      unfinished.add(temporary);
      const stream = await openStream(temporary, "wx");
      if (existing) fs.chmodSync(temporary, existing.mode);
      return new Output(path, stream, { temporary, target });
    });
  }

  replacesSameFileAs(other: Output): boolean {
    return this.#replacement !== undefined && this.#replacement.target === other.#replacement?.target;
  }

  write(data: Uint8Array | string): Promise<void> {
    return writing(
      this.#name,
      () => new Promise((done, fail) => this.#stream.write(data, (error) => (error ? fail(error) : done()))),
    );
  }

  async commit(): Promise<void> {
    if (this.#stream === process.stdout) return;
    await writing(this.#name, async () => {
      await finished(this.#stream.end());
      if (!this.#replacement) return;
      fs.renameSync(this.#replacement.temporary, this.#replacement.target);
      unfinished.delete(this.#replacement.temporary);
    });
  }
}

async function openStream(path: string, flags: string): Promise<Writable> {
  const stream = fs.createWriteStream(path, { flags });
  await once(stream, "open");
  return stream;
}

async function writing<T>(name: string, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "EPIPE") throw new ClosedPipe();
    throw systemError(`write ${name}`, cause);
  }
}
