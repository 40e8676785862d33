import { classOf, failure, kindOf, type MappingError } from "./errors.ts";
import type { JobSettings } from "./job.ts";
import { currentInstance } from "./loader.ts";
import type { TraceOptions } from "./types.ts";
import { stringifyValue } from "./values/stringify.ts";

const RUN_OPTIONS = ["variables", "now", "seed", "onReject", "onLog"];
const TRACE_OPTIONS = [...RUN_OPTIONS, "limit"];
const DEFAULT_TRACE_LIMIT = 100;
const NO_SETTINGS: JobSettings = {};

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return classOf(value) === "Object";
}

/** The core's "Did you mean" sentence. */
export function spellingHint(name: string, known: readonly string[]): string {
  const instance = currentInstance();
  const nameSize = instance.stage(name, known.map((each) => `${each}\n`).join(""));
  return instance.askForText(instance.bindings.suggest, nameSize);
}

export function badOption(name: string, wanted: string, value: unknown): MappingError {
  return failure("bad_option", `${name} must be ${wanted}, not ${kindOf(value)}`);
}

function wholeNumber(name: string, value: unknown, wanted: string): number | undefined {
  if (value === undefined) return undefined;
  const number = typeof value === "bigint" || value instanceof Date ? Number(value) : value;
  if (!Number.isSafeInteger(number)) throw badOption(`the option '${name}'`, wanted, value);
  return number as number;
}

function handler<T>(name: string, value: T): T {
  if (value === undefined || typeof value === "function") return value;
  throw badOption(`the option '${name}'`, "a function", value);
}

export function runSettings(options: TraceOptions | undefined, known = RUN_OPTIONS): JobSettings {
  if (options === undefined) return NO_SETTINGS;
  if (!isPlainObject(options as unknown)) throw badOption("the run options", "an object", options);
  for (const name of Object.keys(options)) {
    if (!known.includes(name)) {
      throw failure("unknown_key", `unknown run option '${name}'`, { hint: spellingHint(name, known) });
    }
  }
  const { variables } = options;
  if (variables !== undefined && !isPlainObject(variables)) {
    throw badOption("the option 'variables'", "an object", variables);
  }
  return {
    variables: variables && stringifyValue(variables, "variables"),
    now: wholeNumber("now", options.now, "a whole number of epoch milliseconds"),
    seed: wholeNumber("seed", options.seed, "a whole number below 2^53"),
    onReject: handler("onReject", options.onReject),
    onLog: handler("onLog", options.onLog),
  };
}

export function traceSettings(options: TraceOptions | undefined): JobSettings {
  const settings = runSettings(options, TRACE_OPTIONS);
  const limit = options?.limit ?? DEFAULT_TRACE_LIMIT;
  const trace = limit === Number.POSITIVE_INFINITY ? Number.MAX_SAFE_INTEGER : limit;
  if (!Number.isSafeInteger(trace) || trace < 0) {
    throw badOption("the option 'limit'", "a whole number from 0", limit);
  }
  return { ...settings, trace };
}
