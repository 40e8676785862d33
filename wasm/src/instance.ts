import { type Diagnostic, failure, MappingError, messageOf, outOfMemory } from "./errors.ts";
import { isInFunction, requireOutsideFunction } from "./functions.ts";
import createBindings, { type Bindings } from "./glue.js";
import { Host } from "./host.ts";
import { PlanCache } from "./plan-cache.ts";
import { decodeText, requireWellFormed, textEncoder } from "./text.ts";
import type { Bytes, Chunk, LogEntry, Reject } from "./types.ts";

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

/** `Role` in wasm/bindings/arguments.hpp. */
const Role = { subject: 0, options: 1, name: 2, referenceName: 3, decodedDocument: 4, document: 5 } as const;

/** `Task` in wasm/bindings/tasks.hpp. */
export const Task = {
  startPiece: 0,
  endPiece: 1,
  takePiece: 2,
  decode: 3,
  inspect: 4,
  suggest: 5,
  survey: 6,
} as const;

/** The text arguments of one call; wasm/bindings/bindings.cpp says which it takes. */
export interface Arguments {
  subject?: string;
  options?: string;
  names?: readonly string[];
  documents?: readonly (readonly [name: string, document: Chunk])[];
}

/** What wasm/bindings/reply.cpp writes, but for a mapper's description. */
export interface Reply {
  text?: string;
  events?: (Reject | LogEntry)[];
  variables?: string;
  written?: number[];
  status?: string;
  warnings?: Diagnostic[];
  message?: string;
  errors?: Diagnostic[];
}

// Where finalizers do not run, an abandoned run's memory comes back only with the whole instance. So one with
// many open runs is retired, but only once they have outgrown its plans, which the next must compile again.
const MANY_OPEN_RUNS = 64;
const SPARE_BYTES = 32 * 2 ** 20;
const BYTES_PER_BYTE_OF_PLANS = 48;
const MOST_BYTES = 2 ** 31;

/** One instance of the wasm module, with its memory. */
export class Instance {
  readonly bindings: Bindings;
  readonly host = new Host((at, size) => this.view(at, size));
  readonly plans = new PlanCache((handle) => this.destroy(this.bindings.destroyMapper, handle));
  /** Frees the runs of dropped streams and iterators. It goes with this instance, and so never keeps it alive. */
  readonly abandoned =
    globalThis.FinalizationRegistry && new FinalizationRegistry<number>((run) => this.closeRun(run));
  openRuns = 0;
  #memory!: WebAssembly.Memory;
  #exports!: WebAssembly.Exports;
  #heap = new Uint8Array();
  #exchange = new Float64Array();
  readonly #exchangeAt: number;
  #crash: MappingError | undefined;
  #exhausted = false;
  #secondModule: WebAssembly.Module | undefined;

  constructor(module: WebAssembly.Module) {
    this.bindings = createBindings({
      host: this.host,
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

  /** The second module fills its own places in this one's function table and memory. */
  linkSecondModule(module: WebAssembly.Module): void {
    if (module === this.#secondModule) return;
    new WebAssembly.Instance(module, { primary: this.#exports });
    this.#secondModule = module;
    this.call(this.bindings.noteSecondModuleLinked);
  }

  /** False once new work should go to a fresh instance. This one is collected with its last run. */
  get takesNewWork(): boolean {
    if (this.#crash || this.#exhausted) return false;
    if (this.openRuns < MANY_OPEN_RUNS) return true;
    return (
      this.heap.length < Math.min(SPARE_BYTES + BYTES_PER_BYTE_OF_PLANS * this.plans.textSize, MOST_BYTES)
    );
  }

  get heap(): Bytes {
    if (this.#heap.length === 0) this.#renewViews();
    return this.#heap;
  }

  get exchange(): Float64Array {
    if (this.#exchange.length === 0) this.#renewViews();
    return this.#exchange;
  }

  /** Valid until the next call into wasm. */
  view(at: number, size: number): Bytes {
    return this.heap.subarray(at, at + size);
  }

  /** A view of the output that the last call pointed to. */
  shownOutput(): Bytes {
    return this.view(this.exchange[Slot.outputAt], this.exchange[Slot.outputSize]);
  }

  /** Returns 0 if the call failed. The bindings throw nothing, so whatever comes out of them is a trap. */
  attempt<Args extends unknown[]>(binding: (...args: Args) => number, ...args: Args): number {
    requireOutsideFunction();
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
    // The caller's function may have cancelled the very stream that is calling it.
    if (isInFunction()) queueMicrotask(() => this.destroy(binding, handle));
    else if (!this.#crash) this.attempt(binding, handle);
  }

  closeRun(handle: number): void {
    this.openRuns--;
    this.destroy(this.bindings.destroyRun, handle);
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

  /** Copies in the texts that the next call takes. */
  stage({ subject, options, names = [], documents = [] }: Arguments): void {
    const texts: [role: number, text: Chunk][] = names.map((name) => [Role.name, name]);
    if (subject !== undefined) texts.push([Role.subject, subject]);
    if (options !== undefined) texts.push([Role.options, options]);
    for (const [name, document] of documents) {
      const role = typeof document === "string" ? Role.decodedDocument : Role.document;
      texts.push([Role.referenceName, name], [role, document]);
    }
    // What was staged before a mistake would go to a later call.
    for (const [, text] of texts) if (typeof text === "string") requireWellFormed(text);
    for (const [role, text] of texts) {
      const bytes = typeof text === "string" ? textEncoder().encode(text) : text;
      const at = this.call(this.bindings.stage, role, bytes.length);
      this.heap.set(bytes, at);
    }
  }

  askForText<Args extends unknown[]>(binding: (...args: Args) => number, ...args: Args): string {
    this.call(binding, ...args);
    return this.reply()?.text ?? "";
  }

  /** Growing the memory empties every view of it. */
  #renewViews(): void {
    const { buffer } = this.#memory;
    this.#heap = new Uint8Array(buffer);
    this.#exchange = new Float64Array(buffer, this.#exchangeAt, Slot.rejected + 1);
  }
}
