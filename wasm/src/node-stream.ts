// In Node a mapping stream is a Duplex as well. Node's own adapter for web streams destroys a whole pipeline at
// the first error, and with it the good records that are still on their way.
import type * as NodeStreams from "node:stream";
import type { Bytes, InputDocument, MappingStream } from "./types.ts";

type Streams = Pick<typeof NodeStreams, "Duplex">;
type Callback = (error?: Error | null) => void;

const ignore = () => {};

function defineDuplex({ Duplex }: Streams) {
  /** Each side takes its web stream's lock on first use, so that the web streams can be used instead. */
  return class MappingDuplex extends Duplex {
    readonly #stream: MappingStream;
    readonly #destinations = new Set<NodeStreams.Writable>();
    #reader: ReadableStreamDefaultReader<Bytes> | undefined;
    #writer: WritableStreamDefaultWriter<InputDocument> | undefined;
    /** The error that waits behind unread output. */
    #pending: { error: Error } | undefined;

    constructor(stream: MappingStream) {
      super({ decodeStrings: false });
      this.#stream = stream;
      for (const name of ["readable", "writable", "done"] as const) {
        Object.defineProperty(this, name, { value: stream[name], enumerable: true });
      }
    }

    override _write(chunk: Uint8Array | string, encoding: BufferEncoding, done: Callback): void {
      const isEncoded = typeof chunk === "string" && !/^utf-?8$/i.test(encoding);
      this.#input.write(isEncoded ? Buffer.from(chunk, encoding) : chunk).then(() => done(), ignore);
    }

    override _final(done: Callback): void {
      this.#input.close().then(() => done(), ignore);
    }

    override _read(): void {
      this.#reader ??= this.#stream.readable.getReader();
      this.#reader.read().then(
        ({ value }) => this.push(value ?? null),
        (error) => {
          this.#pending = { error };
          this.#failOnceDelivered();
        },
      );
    }

    override _destroy(error: Error | null, done: Callback): void {
      const { readable } = this.#stream;
      if (this.#reader) this.#reader.cancel(error).catch(ignore);
      else if (!readable.locked) readable.cancel(error).catch(ignore);
      else if (!this.writableFinished) this.#writer?.abort(error).catch(ignore);
      done(error);
    }

    override read(size?: number): unknown {
      const chunk = super.read(size);
      if (this.#pending) queueMicrotask(() => this.#failOnceDelivered());
      return chunk;
    }

    override pipe<T extends NodeJS.WritableStream>(destination: T, options?: { end?: boolean }): T {
      this.#destinations.add(destination as unknown as NodeStreams.Writable);
      return super.pipe(destination, options);
    }

    get #input(): WritableStreamDefaultWriter<InputDocument> {
      if (this.#writer) return this.#writer;
      // An error comes through the readable side, if anyone is reading that.
      this.#stream.done.catch((error) => this.#reader ?? this.destroy(error));
      this.#writer = this.#stream.writable.getWriter();
      return this.#writer;
    }

    async #failOnceDelivered(): Promise<void> {
      const pending = this.#pending;
      if (!pending || this.readableLength > 0) return;
      this.#pending = undefined;
      // An empty write is the only way to learn that a Writable has worked off its buffer.
      for (const destination of this.#destinations) {
        if (destination.writableLength > 0 && destination.writable) {
          await new Promise((written) => destination.write(Buffer.alloc(0), written));
        }
      }
      this.destroy(pending.error);
    }
  };
}

let MappingDuplex: ReturnType<typeof defineDuplex> | undefined;

/** @internal Its types are Node's. */
export function asDuplex(stream: MappingStream, streams: Streams): MappingStream {
  MappingDuplex ??= defineDuplex(streams);
  return new MappingDuplex(stream) as unknown as MappingStream;
}
