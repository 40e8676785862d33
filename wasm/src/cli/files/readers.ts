// The ways in which a document's bytes reach a job.
import {
  type BigIntStats,
  closeSync,
  constants,
  createReadStream,
  fstatSync,
  openSync,
  readSync,
  statSync,
} from "node:fs";
import type { Readable } from "node:stream";
import type { Job } from "../../bridge/job.ts";
import { FileWatch } from "./file-watch.ts";
import { inputName, isGzipped, STANDARD_STREAM } from "./files.ts";

export interface Reader {
  /** Gives the job its next slice, and returns the size of that: 0 at the end. */
  supply(job: Job): number | Promise<number>;
  /** How many of the file's own bytes have been read. */
  readonly position: number;
  /** For a regular file. */
  readonly watch?: FileWatch;
  close(): void;
}

type Unpack = (packed: AsyncIterable<Uint8Array>) => AsyncIterator<Uint8Array>;

const STREAM_BYTES = 256 * 1024;
/** Smaller reads would run the loops around them so often that optimising those takes time from the threads. */
const READ_BYTES = 512 * 1024;

/** A file never keeps its reader waiting, so it is read on this thread, straight into the job's memory. */
export class FileReader implements Reader {
  readonly descriptor: number;
  readonly watch: FileWatch | undefined;
  position = 0;
  /** Where reading stops. */
  end = Number.POSITIVE_INFINITY;

  constructor(descriptor: number, watch?: FileWatch) {
    this.watch = watch;
    this.descriptor = descriptor;
  }

  supply(job: Job): number {
    const view = job.reserve(Math.min(READ_BYTES, this.end - this.position));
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

  constructor(stream: Readable, unpack?: Unpack) {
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
    for await (const chunk of this.#stream.iterator({ destroyOnReturn: false })) {
      this.position += chunk.length;
      yield chunk;
    }
  }
}

class PackedFileReader extends StreamReader {
  readonly watch: FileWatch;

  constructor(descriptor: number, watch: FileWatch, unpack: Unpack) {
    // The watch needs the descriptor after the last byte. `close` closes it all the same.
    const file = createReadStream("", { fd: descriptor, highWaterMark: STREAM_BYTES, autoClose: false });
    super(file, unpack);
    this.watch = watch;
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

/** `atStart` is what the file was like when the run began. */
export async function openReader(path: string, atStart?: BigIntStats): Promise<Reader> {
  const unpack = isGzipped(path) ? (await import("./gunzip.ts")).gunzip : undefined;
  const stats = path === STANDARD_STREAM ? fstatSync(0) : statSync(path);
  if (!stats.isFile()) return new StreamReader(await openStream(path), unpack);
  const descriptor = path === STANDARD_STREAM ? 0 : openSync(path, "r");
  try {
    const watch = new FileWatch(inputName(path), descriptor, atStart);
    return unpack ? new PackedFileReader(descriptor, watch, unpack) : new FileReader(descriptor, watch);
  } catch (error) {
    if (descriptor !== 0) closeSync(descriptor);
    throw error;
  }
}
