import type { Diagnostic } from "./errors.ts";
import type { Instance } from "./instance.ts";
import { currentInstance, load, loadedImporters, type Platform } from "./loader.ts";

interface Description {
  outputFormat: string;
  writesSingleRecord: boolean;
  /** Empty for a mapping with one input. */
  inputNames: string[];
  warnings: Diagnostic[];
}

/** `kNeedsImporters` in wasm/bindings/bindings.cpp. */
const NEEDS_IMPORTERS = 2;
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

  /** Only for a mapping that is known not to need the importers; `compile` takes any. */
  constructor(mapping: string, options: string) {
    this.#mapping = mapping;
    this.#options = options;
    this.handleIn(currentInstance());
  }

  /** Both are JSON text, but for an XML export. Rejects with every mistake in them. */
  static async compile(platform: Platform, mapping: string, options: string): Promise<Plan> {
    await load(platform);
    const plan = new Plan(mapping, options);
    if (plan.description === undefined) {
      await load(platform, "importers");
      plan.handleIn(currentInstance());
    }
    return plan;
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
    if (handle === NEEDS_IMPORTERS) {
      const importers = loadedImporters();
      if (!importers) return handle;
      instance.linkImporters(importers);
      return this.#compileIn(instance);
    }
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
