import { type Diagnostic, outOfMemory } from "./errors.ts";
import type { Plan } from "./plan.ts";
import { decodeText } from "./text.ts";
import type { Counts, Result, Summary } from "./types.ts";
import { parseLines, parseValue } from "./values/parse.ts";

export function joinBytes(pieces: Uint8Array<ArrayBuffer>[]): Uint8Array<ArrayBuffer> {
  if (pieces.length === 1) return pieces[0];
  const bytes = allocate(pieces.reduce((size, piece) => size + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

function allocate(size: number): Uint8Array<ArrayBuffer> {
  try {
    return new Uint8Array(size);
  } catch {
    throw outOfMemory();
  }
}

export class RunResult<T> implements Result<T> {
  readonly bytes: Uint8Array<ArrayBuffer>;
  counts: Counts;
  variables: Record<string, unknown>;
  status: string | undefined;
  warnings: Diagnostic[];
  readonly #output: Plan["description"];
  #text: string | undefined;
  #records: T[] | undefined;

  constructor(bytes: Uint8Array<ArrayBuffer>, summary: Summary, output: Plan["description"]) {
    this.bytes = bytes;
    this.counts = summary.counts;
    this.variables = summary.variables;
    this.status = summary.status;
    this.warnings = summary.warnings;
    this.#output = output;
  }

  get text(): string {
    this.#text ??= decodeText(this.bytes);
    return this.#text;
  }

  get records(): T[] | undefined {
    this.#records ??= this.#parse() as T[] | undefined;
    return this.#records;
  }

  #parse(): unknown {
    const { outputFormat, writesSingleRecord } = this.#output;
    if (outputFormat === "ndjson") return parseLines(this.text);
    if (outputFormat !== "json") return undefined;
    return parseValue(writesSingleRecord ? `[${this.text}]` : this.text);
  }
}
