import type { Diagnostic } from "./errors.ts";
import { type HostFunction, requireOutsideFunction } from "./functions.ts";
import type { Instance } from "./instance.ts";
import { currentInstance, linkSecondModule, load, type Platform } from "./loader.ts";
import type { Compiled } from "./plan-cache.ts";
import type { Chunk } from "./types.ts";

export interface OutputDescription {
  /** Absent for the main output. */
  name?: string;
  format: string;
  single: boolean;
  preserves: boolean;
  /** Where the records stand in the document, as the option of that name has it. */
  records?: unknown;
}

interface Description {
  /** Empty for a mapping with one input. */
  inputNames: string[];
  /** The named ones, and then the main one if there is any. */
  outputs: OutputDescription[];
  outputNames: string[];
  /** The named outputs of an import all get what the main one does. With the option `output` it has that alone. */
  outputsAreAlike: boolean;
  hasReferences: boolean;
  /** Its input can be mapped in pieces. */
  splits: boolean;
  warnings: Diagnostic[];
}

/** The options of `compile` that are no JSON. */
export interface Attachments {
  functions?: [name: string, call: HostFunction][];
  /** They must not change afterwards, as the plan may be compiled again. */
  references?: [name: string, document: Chunk][];
}

/** `kNeedsSecondModule` and `Topic` in wasm/bindings/bindings.cpp. */
const NEEDS_SECOND_MODULE = 2;
const TOPICS = ["describeMapping", "describeLineage", "outputSchema", "test"] as const;

/** A mapping's text, compiled in whichever instance needs it. So a mapper outlives eviction and a trap. */
export class Plan {
  readonly #mapping: string;
  readonly #options: string;
  readonly #functionNames: string[];
  readonly #functions: HostFunction[];
  readonly #references: Attachments["references"];
  readonly #compiled = new WeakMap<Instance, Compiled>();
  description!: Description;

  /** Only for a mapping that is known not to need the second module; `compile` takes any. */
  constructor(mapping: string, options: string, { functions = [], references }: Attachments = {}) {
    this.#mapping = mapping;
    this.#options = options;
    this.#functionNames = functions.map(([name]) => name);
    this.#functions = functions.map(([, call]) => call);
    this.#references = references;
    this.handleIn(currentInstance());
  }

  /** Both texts are JSON, but for an XML export. Rejects with every mistake in them. */
  static async compile(
    platform: Platform,
    mapping: string,
    options: string,
    attachments?: Attachments,
  ): Promise<Plan> {
    await load(platform);
    const plan = new Plan(mapping, options, attachments);
    if (plan.description === undefined) {
      await load(platform, "importers");
      plan.handleIn(currentInstance());
    }
    return plan;
  }

  /** Also lends the instance the plan's functions, for the call that follows. */
  handleIn(instance: Instance): number {
    this.lendFunctionsTo(instance);
    const compiled = this.#compiled.get(instance);
    if (!compiled?.handle) return this.#compileIn(instance, compiled !== undefined);
    instance.plans.touch(compiled);
    return compiled.handle;
  }

  lendFunctionsTo(instance: Instance): void {
    requireOutsideFunction();
    instance.host.functions = this.#functions;
  }

  /** As JSON. `named` is the position of one of the named outputs. */
  describe(topic: (typeof TOPICS)[number], named = -1): string {
    const instance = currentInstance();
    return instance.askForText(
      instance.bindings.describe,
      this.handleIn(instance),
      TOPICS.indexOf(topic),
      named,
    );
  }

  /** Runs that have started keep the compiled plan alive themselves. */
  release(): void {
    const instance = currentInstance();
    const compiled = this.#compiled.get(instance);
    if (compiled) instance.plans.release(compiled);
    this.#compiled.delete(instance);
  }

  #compileIn(instance: Instance, wasEvicted: boolean): number {
    const documents = this.#references ?? [];
    instance.stage({ subject: this.#mapping, options: this.#options, names: this.#functionNames, documents });
    const handle = instance.call(instance.bindings.compile);
    if (handle === NEEDS_SECOND_MODULE) {
      return linkSecondModule(instance) ? this.#compileIn(instance, wasEvicted) : handle;
    }
    if (!this.description) {
      this.description = instance.reply() as Description;
      this.description.outputNames = this.description.outputs.flatMap(({ name }) => name ?? []);
    }
    const textSize = documents.reduce(
      (size, [, document]) => size + document.length,
      this.#mapping.length + this.#options.length,
    );
    const compiled = { handle, textSize, madeRoom: wasEvicted };
    this.#compiled.set(instance, compiled);
    instance.plans.add(compiled, this);
    return handle;
  }
}
