// Input that is already in memory, handed to a job a slice at a time.
import { classOf, failure, kindOf } from "./errors.ts";
import { type Chunk, type Job, SLICE_BYTES } from "./job.ts";
import { isPlainObject, spellingHint } from "./options.ts";
import { stringifyValue } from "./values/stringify.ts";

export interface Feed {
  /** Gives the job its next slice, and ends the document after the last. */
  supply(job: Job): void;
}

export function toChunk(document: unknown): Chunk {
  if (typeof document === "string" || document instanceof Uint8Array) return document;
  if (ArrayBuffer.isView(document)) {
    return new Uint8Array(document.buffer, document.byteOffset, document.byteLength);
  }
  if (classOf(document).endsWith("ArrayBuffer")) return new Uint8Array(document as ArrayBuffer);
  const isData = Array.isArray(document) || isPlainObject(document);
  throw failure(
    "bad_input",
    `a document must be a string, a Uint8Array or an ArrayBuffer, not ${kindOf(document)}`,
    isData ? { hint: "Use map() for records that are JavaScript values already." } : {},
  );
}

class DocumentFeed implements Feed {
  readonly #documents: Chunk[];
  #index = 0;
  #offset = 0;

  constructor(input: unknown) {
    this.#documents = Array.isArray(input) ? Array.from(input, toChunk) : [toChunk(input)];
  }

  supply(job: Job): void {
    const document = this.#documents[this.#index] ?? "";
    this.#offset = job.feed(document, this.#offset);
    if (this.#offset < document.length) return;
    this.#offset = 0;
    job.endDocument(++this.#index >= this.#documents.length);
  }
}

/** Writes JavaScript values as NDJSON. */
export class RecordFeed implements Feed {
  readonly #records: readonly unknown[];
  #index = 0;
  #lines = "";
  #offset = 0;

  constructor(records: unknown) {
    if (!Array.isArray(records)) {
      throw failure("bad_input", `map() takes an array of records, not ${kindOf(records)}`, {
        hint: "Put a lone record in an array; use run() for a document's text or bytes.",
      });
    }
    this.#records = records;
  }

  supply(job: Job): void {
    if (this.#offset === this.#lines.length) this.#writeLines();
    this.#offset = job.feed(this.#lines, this.#offset);
    if (this.#offset === this.#lines.length && this.#index >= this.#records.length) job.endDocument(true);
  }

  #writeLines(): void {
    this.#lines = "";
    this.#offset = 0;
    while (this.#index < this.#records.length && this.#lines.length < SLICE_BYTES) {
      const record = this.#records[this.#index++];
      this.#lines += `${stringifyValue(record, "the record", this.#index)}\n`;
    }
  }
}

function inputsByName(input: unknown, names: string[]): unknown[] {
  const hint = `Pass { ${names.join(", ")} }.`;
  if (!isPlainObject(input)) {
    throw failure("bad_input", `a mapping with 'inputs' takes an object, not ${kindOf(input)}`, { hint });
  }
  for (const name of Object.keys(input)) {
    if (!names.includes(name)) {
      throw failure("bad_input", `the mapping has no input '${name}'`, { hint: spellingHint(name, names) });
    }
  }
  return names.map((name) => {
    if (Object.hasOwn(input, name)) return input[name];
    throw failure("bad_input", `the input '${name}' is missing`, { hint });
  });
}

/** One feed for each of the mapping's inputs. */
export function documentFeeds(input: unknown, names: string[]): Feed[] {
  if (names.length === 0) return [new DocumentFeed(input)];
  return inputsByName(input, names).map((each) => new DocumentFeed(each));
}

/** One turn of a job; the caller settles it. */
export function advanceWith(job: Job, feeds: Feed[]): Uint8Array<ArrayBuffer> {
  if (job.needsInput) feeds[job.wantedInput].supply(job);
  return job.advance();
}

/** Runs a job to its end and returns all of its output, in pieces. */
export function finish(job: Job, feeds: Feed[]): Uint8Array<ArrayBuffer>[] {
  const pieces = [];
  try {
    do {
      const output = advanceWith(job, feeds);
      if (output.length > 0) pieces.push(output);
      job.settle();
    } while (!job.done);
  } finally {
    job.close();
  }
  return pieces;
}
