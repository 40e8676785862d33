import { failure, type MappingError } from "./errors.ts";
import { type Instance, type Reply, Slot } from "./instance.ts";
import { currentInstance } from "./loader.ts";
import type { Plan } from "./plan.ts";
import { encoder, requireWellFormed } from "./text.ts";
import type { Counts, RunOptions, Summary } from "./types.ts";
import { parseValue } from "./values/parse.ts";

/** Input crosses in slices that stay in cache and keep wasm memory small. */
export const SLICE_BYTES = 64 * 1024;

/** `RunFlag`, `Ending` and the result of `advance` in wasm/bindings/bindings.cpp. */
export const Flag = { keepGoing: 1, reportLogs: 2, streaming: 4, recordsIn: 8, recordsOut: 16 } as const;
const Ending = { none: 0, document: 1, input: 2 } as const;
const State = { failed: 0, needsInput: 1, paused: 2, done: 3 } as const;

export type Chunk = string | Uint8Array;

/** Checked run options. */
export interface JobSettings extends Pick<RunOptions, "onReject" | "onLog"> {
  /** A JSON object. */
  variables?: string;
  now?: number;
  seed?: number;
  trace?: number;
}

const NO_OUTPUT = new Uint8Array();

/**
 * One run of the core. Until it is `done`: if it `needsInput`, `feed` it a slice or end the document; then
 * `advance`, pass the output on, and `settle`. Always `close` it.
 */
export class Job {
  /** An index into the plan's input names. */
  wantedInput: number;
  readonly counts: Counts = { read: 0, written: 0, filtered: 0, rejected: 0 };
  readonly #instance: Instance;
  readonly #settings: JobSettings;
  #handle: number;
  #state: number = State.needsInput;
  #reply: Reply | undefined;
  #error: MappingError | undefined;
  #fed = 0;
  #ending: number = Ending.none;
  /** By input: whether its current document has had any bytes. */
  readonly #begun: boolean[] = [];

  constructor(plan: Plan, settings: JobSettings, flags = 0) {
    const { variables, now = Number.NaN, seed = Number.NaN, trace = Number.NaN, onReject, onLog } = settings;
    const instance = currentInstance();
    const mapper = plan.handleIn(instance);
    const allFlags = flags | (onReject ? Flag.keepGoing : 0) | (onLog ? Flag.reportLogs : 0);
    if (variables !== undefined) instance.stage(variables);
    this.#handle = instance.call(instance.bindings.start, mapper, allFlags, now, seed, trace);
    this.#instance = instance;
    this.#settings = settings;
    this.wantedInput = instance.exchange[Slot.wantedInput];
    instance.openRuns++;
  }

  get needsInput(): boolean {
    return this.#state === State.needsInput;
  }

  get done(): boolean {
    return this.#state === State.done;
  }

  /** Copies the slice of `chunk` that starts at `from` into the wanted input; returns where it ends. */
  feed(chunk: Chunk, from: number): number {
    const left = chunk.length - from;
    if (left === 0) return from;
    if (typeof chunk === "string") return from + this.#feedText(chunk, from, left);
    this.#fed = Math.min(left, SLICE_BYTES);
    const at = this.#reserve(this.#fed, false);
    this.#instance.heap.set(this.#fed === chunk.length ? chunk : chunk.subarray(from, from + this.#fed), at);
    return from + this.#fed;
  }

  endDocument(last: boolean): void {
    this.#ending = last ? Ending.input : Ending.document;
    this.#begun[this.wantedInput] = false;
  }

  /** Maps as far as it can and returns the output, which is good even if `settle` goes on to throw. */
  advance(): Uint8Array<ArrayBuffer> {
    const instance = this.#instance;
    this.#requireOpen();
    this.#state = instance.attempt(instance.bindings.advance, this.#handle, this.#fed, this.#ending);
    this.#fed = 0;
    this.#ending = Ending.none;
    this.#reply = instance.reply();
    if (this.#state === State.failed) this.#error = instance.errorIn(this.#reply);

    const { exchange } = instance;
    const { counts } = this;
    this.wantedInput = exchange[Slot.wantedInput];
    counts.read = exchange[Slot.read];
    counts.written = exchange[Slot.written];
    counts.filtered = exchange[Slot.filtered];
    counts.rejected = exchange[Slot.rejected];
    const at = exchange[Slot.outputAt];
    const size = exchange[Slot.outputSize];
    const output = size === 0 ? NO_OUTPUT : instance.heap.slice(at, at + size);
    if (this.#error || this.done) this.close();
    return output;
  }

  /** Calls the handlers, now that wasm has returned, and throws the error that ended the run, if any. */
  settle(): void {
    const events = this.#reply?.events;
    if (events) {
      const { onReject, onLog } = this.#settings;
      for (const event of events) {
        if ("source" in event) onReject?.(event);
        else onLog?.(event);
      }
    }
    if (this.#error) throw this.#error;
  }

  /** Complete once the job is done. */
  summary(): Summary {
    const reply = this.#reply;
    return {
      counts: this.counts,
      variables: reply?.variables ? (parseValue(reply.variables) as Summary["variables"]) : {},
      status: reply?.status,
      warnings: reply?.warnings ?? [],
    };
  }

  close(): void {
    const handle = this.#handle;
    if (handle === 0) return;
    this.#handle = 0;
    this.#instance.openRuns--;
    this.#instance.destroy(this.#instance.bindings.destroyRun, handle);
  }

  /** Returns how many UTF-16 units went in. */
  #feedText(text: string, from: number, left: number): number {
    const capacity = Math.min(3 * left, SLICE_BYTES);
    // One unit more than can fit, so that the cut never leaves half a surrogate pair to be encoded.
    const slice = text.slice(from, from + capacity + 1);
    const at = this.#reserve(capacity, !this.#begun[this.wantedInput]);
    const { read, written } = encoder.encodeInto(slice, this.#instance.view(at, capacity));
    if (written !== read) requireWellFormed(slice.slice(0, read));
    this.#fed = written;
    return read;
  }

  #reserve(capacity: number, markDecoded: boolean): number {
    this.#requireOpen();
    this.#begun[this.wantedInput] = true;
    return this.#instance.call(this.#instance.bindings.reserve, this.#handle, capacity, markDecoded);
  }

  /** A stream can be cancelled between any two of its steps. */
  #requireOpen(): void {
    if (this.#handle === 0) throw failure("cancelled", "the run has ended");
  }
}
