import type { Diagnostic } from "./errors.ts";

/** A record among JavaScript values. An integer beyond 2^53 is a `bigint`. */
export type MappedRecord = Record<string, unknown>;

/** The text or bytes of one JSON, NDJSON, XML or CSV document. */
export type InputDocument = string | ArrayBufferView | ArrayBuffer;

/** One document, several read as one sequence, or either for each name under the mapping's `inputs`. */
export type Input =
  | InputDocument
  | readonly InputDocument[]
  | { readonly [name: string]: InputDocument | readonly InputDocument[] };

/** A native mapping or another system's configuration, as an object or as text. */
export type Mapping = string | object;

export interface Limits {
  depth?: number;
  recordBytes?: number;
  heldBytes?: number;
  work?: number;
  entityBytes?: number;
}

export interface CompileOptions {
  /** Lookup tables, by name. */
  tables?: Record<string, object>;
  limits?: Limits;
  /** Merged over the mapping's `input` section. */
  input?: Record<string, unknown>;
  /** Merged over the mapping's `output` section. */
  output?: Record<string, unknown>;
  /** The stream, service or stages to run, of an imported configuration. */
  only?: readonly string[];
}

export interface Reject {
  diagnostic: Diagnostic;
  /** The record's input text; after `group` or `nest`, its JSON. */
  source: string;
}

export interface LogEntry {
  kind: "log" | "status";
  text: string;
  record: number;
}

export interface RunOptions {
  /** Values for the mapping's declared variables. */
  variables?: Record<string, unknown>;
  /** What `now()` gives, in epoch milliseconds. The clock is read once per run if this is absent. */
  now?: number | Date;
  /** A whole number that makes `uuid()` and `random()` repeatable. */
  seed?: number;
  /** Takes each bad record, and the run goes on. Without it the first one throws. */
  onReject?: (reject: Reject) => void;
  onLog?: (entry: LogEntry) => void;
}

export interface TraceOptions extends RunOptions {
  /** How many records to trace; 100 by default. */
  limit?: number;
}

export interface Counts {
  read: number;
  written: number;
  filtered: number;
  rejected: number;
}

export interface Summary {
  counts: Counts;
  /** The final values of the declared variables. */
  variables: Record<string, unknown>;
  /** The text of the last `status` step that ran. */
  status: string | undefined;
  /** What went wrong for every record, such as a path that was never found. */
  warnings: Diagnostic[];
}

export interface Result<T = MappedRecord> extends Summary {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly text: string;
  /** Parsed on first use; undefined unless the output format is `json` or `ndjson`. */
  readonly records: T[] | undefined;
}

export interface MappingStream {
  readonly readable: ReadableStream<Uint8Array<ArrayBuffer>>;
  readonly writable: WritableStream<InputDocument>;
  /** Settles when the run ends. It need not be awaited: `readable` gives the same error. */
  readonly done: Promise<Summary>;
}

/** One input record on its way through the steps. Records are JSON text. */
export interface TracedRecord {
  record: number;
  input: string;
  steps: { pointer: string; records: string[]; diagnostic?: Diagnostic }[];
}

/** Paths are spelled as in expressions, with `[*]` for any item and `$` for the whole record. */
export interface Lineage {
  /** Each output field, with the input fields that it comes from. */
  fields: { path: string; sources: string[]; expression?: string; pointer?: string }[];
  /** Input fields that filters and conditions read. */
  consulted: string[];
  /** Whether the input fields not in `removed` go through unchanged. */
  passthrough: boolean;
  removed: string[];
}

/** A `WebAssembly.Module`, bytes, a `Response` or a URL; in Node also a path. Node's types name no WebAssembly. */
export type WasmSource = object | string;
