// The ways in which a document's bytes reach a job.
import { closeSync, constants, createReadStream, fstatSync, openSync, readSync, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { type Job, SLICE_BYTES } from "../job.ts";
import { isGzipped, STANDARD_STREAM } from "./files.ts";

export interface Reader {
  /** Gives the job its next slice, and returns the size of that: 0 at the end. */
  supply(job: Job): number | Promise<number>;
  /** How many of the file's own bytes have been read. */
  readonly position: number;
  close(): void;
}

const STREAM_BYTES = 256 * 1024;

/** A file never keeps its reader waiting, so it is read on this thread, straight into the job's memory. */
export class FileReader implements Reader {
  readonly descriptor: number;
  position = 0;
  /** Where reading stops. */
  end = Number.POSITIVE_INFINITY;

  constructor(descriptor: number) {
    this.descriptor = descriptor;
  }

  supply(job: Job): number {
    const view = job.reserve(Math.min(SLICE_BYTES, this.end - this.position));
    // Standard input is read from wherever an earlier program left it.
    const size = readSync(
      this.descriptor,
      view,
      0,
      view.length,
      this.descriptor === 0 ? null : this.position,
    );
    job.fed(size);
    this.position += size;
    return size;
  }

  close(): void {
    if (this.descriptor !== 0) closeSync(this.descriptor);
  }
}

class StreamReader implements Reader {
  position = 0;
  readonly #stream: Readable;
  readonly #chunks: AsyncIterator<Uint8Array>;
  #chunk: Uint8Array = new Uint8Array();
  #offset = 0;

  constructor(stream: Readable, unpack?: (packed: AsyncIterable<Uint8Array>) => AsyncIterator<Uint8Array>) {
    this.#stream = stream;
    this.#chunks = unpack ? unpack(this.#counted()) : this.#counted();
  }

  async supply(job: Job): Promise<number> {
    while (this.#offset === this.#chunk.length) {
      const { done, value } = await this.#chunks.next();
      if (done) return 0;
      this.#chunk = value;
      this.#offset = 0;
    }
    const start = this.#offset;
    this.#offset = job.feed(this.#chunk, start);
    return this.#offset - start;
  }

  /** An open pipe would keep the process alive. */
  close(): void {
    this.#stream.destroy();
  }

  async *#counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of this.#stream) {
      this.position += chunk.length;
      yield chunk;
    }
  }
}

/** The process cannot exit while one of its threads waits on a pipe, so the event loop does the waiting. */
export async function openStream(path: string): Promise<Readable> {
  if (path === STANDARD_STREAM || path === "/dev/stdin") return process.stdin;
  if (process.platform === "win32" || !statSync(path).isFIFO()) {
    return createReadStream(path, { highWaterMark: STREAM_BYTES });
  }
  const { Socket } = await import("node:net");
  return new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
}

export async function openReader(path: string): Promise<Reader> {
  if (isGzipped(path)) return new StreamReader(await openStream(path), (await import("./gunzip.ts")).gunzip);
  const stats = path === STANDARD_STREAM ? fstatSync(0) : statSync(path);
  if (!stats.isFile()) return new StreamReader(await openStream(path));
  return new FileReader(path === STANDARD_STREAM ? 0 : openSync(path, "r"));
}
