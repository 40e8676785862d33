import { type Diagnostic, failure, MappingError, messageOf, outOfMemory } from "./errors.ts";
import createBindings, { type Bindings } from "./glue.js";
import { Host } from "./host.ts";
import { decodeText, encoder, requireWellFormed } from "./text.ts";
import type { LogEntry, Reject } from "./types.ts";

/** The fields of `Exchange` in wasm/bindings/bindings.cpp. */
export const Slot = {
  replyAt: 0,
  replySize: 1,
  outputAt: 2,
  outputSize: 3,
  wantedInput: 4,
  read: 5,
  written: 6,
  filtered: 7,
  rejected: 8,
} as const;

/** What wasm/bindings/reply.cpp writes, but for a mapper's description. */
export interface Reply {
  text?: string;
  events?: (Reject | LogEntry)[];
  variables?: string;
  status?: string;
  warnings?: Diagnostic[];
  message?: string;
  errors?: Diagnostic[];
}

/** An abandoned run cannot be told from a slow one, so its memory comes back only with the whole instance. */
const OPEN_RUNS_PER_INSTANCE = 64;

/** One instance of the wasm module, with its memory. */
export class Instance {
  readonly bindings: Bindings;
  openRuns = 0;
  #memory!: WebAssembly.Memory;
  #exports!: WebAssembly.Exports;
  #heap = new Uint8Array();
  #exchange = new Float64Array();
  readonly #exchangeAt: number;
  #crash: MappingError | undefined;
  #exhausted = false;

  constructor(module: WebAssembly.Module) {
    this.bindings = createBindings({
      host: new Host((at, size) => this.view(at, size)),
      instantiate: (imports) => {
        const instance = new WebAssembly.Instance(module, imports);
        this.#exports = instance.exports;
        const exported = Object.values(instance.exports);
        this.#memory = exported.find((item) => item instanceof WebAssembly.Memory) as WebAssembly.Memory;
        return instance;
      },
    });
    // Math.random is the only entropy that workerd allows at global scope.
    this.#exchangeAt = this.bindings.initialize(Math.random() * Number.MAX_SAFE_INTEGER);
  }

  /** The second module fills its own places in this one's function table. */
  linkImporters(module: WebAssembly.Module): void {
    new WebAssembly.Instance(module, { primary: this.#exports });
    this.call(this.bindings.noteImportersLinked);
  }

  /** False once new work should go to a fresh instance. This one is collected with its last run. */
  get takesNewWork(): boolean {
    return !this.#crash && !this.#exhausted && this.openRuns < OPEN_RUNS_PER_INSTANCE;
  }

  get heap(): Uint8Array<ArrayBuffer> {
    if (this.#heap.length === 0) this.#renewViews();
    return this.#heap;
  }

  get exchange(): Float64Array {
    if (this.#exchange.length === 0) this.#renewViews();
    return this.#exchange;
  }

  /** Valid until the next call into wasm. */
  view(at: number, size: number): Uint8Array<ArrayBuffer> {
    return this.heap.subarray(at, at + size);
  }

  /** Returns 0 if the call failed. The bindings throw nothing, so whatever comes out of them is a trap. */
  attempt<Args extends unknown[]>(binding: (...args: Args) => number, ...args: Args): number {
    if (this.#crash) throw this.#crash;
    try {
      return binding(...args);
    } catch (cause) {
      this.#crash = failure("crashed", `the WebAssembly instance stopped: ${messageOf(cause)}`, {
        hint: "Its unfinished runs are lost. The next call gets a fresh instance.",
        cause,
      });
      throw this.#crash;
    }
  }

  call<Args extends unknown[]>(binding: (...args: Args) => number, ...args: Args): number {
    const result = this.attempt(binding, ...args);
    if (result === 0) throw this.errorIn(this.reply());
    return result;
  }

  destroy(binding: (handle: number) => number, handle: number): void {
    if (!this.#crash) this.attempt(binding, handle);
  }

  /** What the last call had to say, if anything. */
  reply<T = Reply>(): T | undefined {
    const { exchange } = this;
    const size = exchange[Slot.replySize];
    return size === 0 ? undefined : JSON.parse(decodeText(this.view(exchange[Slot.replyAt], size)));
  }

  /** The error of a call that failed. */
  errorIn(reply: Reply | undefined): MappingError {
    if (reply?.errors) return new MappingError(reply.message ?? "", reply.errors);
    // Wasm memory never shrinks, so only dropping the instance gives it back.
    this.#exhausted = true;
    return outOfMemory();
  }

  /** Copies in the one or two texts that the next call takes, and returns the size of the first. */
  stage(first: string, second = ""): number {
    requireWellFormed(first);
    const [head, tail] = [encoder.encode(first), encoder.encode(second)];
    const at = this.call(this.bindings.stage, head.length + tail.length);
    this.heap.set(head, at);
    this.heap.set(tail, at + head.length);
    return head.length;
  }

  askForText(binding: (argument: number) => number, argument: number): string {
    this.call(binding, argument);
    return this.reply()?.text ?? "";
  }

  /** Growing the memory empties every view of it. */
  #renewViews(): void {
    const { buffer } = this.#memory;
    this.#heap = new Uint8Array(buffer);
    this.#exchange = new Float64Array(buffer, this.#exchangeAt, Slot.rejected + 1);
  }
}
