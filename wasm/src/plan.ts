import type { Diagnostic } from "./errors.ts";
import type { Instance } from "./instance.ts";
import { currentInstance } from "./loader.ts";

interface Description {
  outputFormat: string;
  writesSingleRecord: boolean;
  /** Empty for a mapping with one input. */
  inputNames: string[];
  warnings: Diagnostic[];
}

const MOST_PLANS = 128;
const MOST_TEXT = 8 * 1024 * 1024;
/** However large their tables, this many plans can take turns without being compiled again. */
const FEWEST_PLANS = 4;

/** The handles of each instance's compiled plans. */
const compiledIn = new WeakMap<Instance, Map<Plan, number>>();
let clock = 0;

/**
 * A mapping's text, compiled in whichever instance needs it. Each instance keeps only the plans used last, so
 * mappers that are never disposed cannot fill its memory, and a mapper outlives a trap.
 */
export class Plan {
  readonly #mapping: string;
  readonly #options: string;
  #lastUse = 0;
  description!: Description;

  /** Both are JSON text, but for an XML export. Throws every mistake in them. */
  constructor(mapping: string, options: string) {
    this.#mapping = mapping;
    this.#options = options;
    this.handleIn(currentInstance());
  }

  handleIn(instance: Instance): number {
    this.#lastUse = ++clock;
    return compiledIn.get(instance)?.get(this) ?? this.#compileIn(instance);
  }

  /** The mapping in the native format, or its lineage, as JSON. */
  describe(binding: "describeMapping" | "describeLineage"): string {
    const instance = currentInstance();
    return instance.askForText(instance.bindings[binding], this.handleIn(instance));
  }

  /** Runs that have started keep the compiled plan alive themselves. */
  release(instance = currentInstance()): void {
    const plans = compiledIn.get(instance);
    const handle = plans?.get(this);
    if (handle === undefined) return;
    plans?.delete(this);
    instance.destroy(instance.bindings.destroyMapper, handle);
  }

  #compileIn(instance: Instance): number {
    const handle = instance.call(instance.bindings.compile, instance.stage(this.#mapping, this.#options));
    this.description ??= instance.reply() as Description;
    const plans = compiledIn.get(instance) ?? new Map<Plan, number>();
    compiledIn.set(instance, plans.set(this, handle));
    Plan.#trim(instance, plans);
    return handle;
  }

  static #trim(instance: Instance, plans: Map<Plan, number>): void {
    while (plans.size > FEWEST_PLANS) {
      let text = 0;
      let oldest: Plan | undefined;
      for (const plan of plans.keys()) {
        text += plan.#mapping.length + plan.#options.length;
        if (!oldest || plan.#lastUse < oldest.#lastUse) oldest = plan;
      }
      if (plans.size <= MOST_PLANS && text <= MOST_TEXT) return;
      oldest?.release(instance);
    }
  }
}
