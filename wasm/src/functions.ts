// The caller's JavaScript functions, as a mapping calls them.
import { failure } from "./errors.ts";
import { parseValue } from "./values/parse.ts";
import { stringifyValue } from "./values/stringify.ts";

export type HostFunction = (...values: unknown[]) => unknown;

let inFunction = false;

export function isInFunction(): boolean {
  return inFunction;
}

/** The run that called the function is still on the wasm stack. */
export function requireOutsideFunction(): void {
  if (!inFunction) return;
  throw failure("misuse", "a mapper cannot be used inside a function that a mapping calls", {
    hint: "Map before or after the run, or write the function in the mapping.",
  });
}

/** The arguments and the result are JSON, or empty for missing. */
export function callFunction(hostFunction: HostFunction, list: string[]): string {
  inFunction = true;
  try {
    const result = hostFunction(...list.map((json) => (json === "" ? undefined : parseValue(json))));
    if (typeof (result as PromiseLike<unknown> | undefined)?.then !== "function") {
      return result === undefined ? "" : stringifyValue(result, "its result");
    }
    // The record is rejected already, so a later failure is no unhandled one.
    Promise.resolve(result).catch(() => {});
    throw new Error("it returned a promise, but a function must be synchronous");
  } finally {
    inFunction = false;
  }
}
