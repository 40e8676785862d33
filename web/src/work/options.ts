import type { CompileOptions, Diagnostic } from "fieldwright";
import { MappingSource } from "../source.ts";
import { isObject, type Work } from "./work.ts";

export type Side = "tables" | "variables";

const SHAPES = { tables: "name: { key: value }", variables: "name: value" };

/** Throws an error with `diagnostics`, as `compile` does. */
export function objectIn(work: Work, side: Side): Record<string, unknown> | undefined {
  const source = new MappingSource(work[side]);
  const value = source.toValue();
  if (isObject(value) || (value === undefined && source.syntax !== "xml")) return value;
  const message = `the ${side} must be an object`;
  const hint = `Write each as '${SHAPES[side]}'.`;
  const diagnostic: Diagnostic = { severity: "error", code: "bad_option", message, hint, pointer: "" };
  throw Object.assign(new Error(message), { diagnostics: [diagnostic] });
}

export function compileOptions(work: Work): CompileOptions {
  const only = work.only.split(",").flatMap((name) => name.trim() || []);
  return {
    tables: objectIn(work, "tables") as CompileOptions["tables"],
    only: only.length > 0 ? only : undefined,
    input: work.inputFormat ? { format: work.inputFormat } : undefined,
    output: work.outputFormat ? { format: work.outputFormat } : undefined,
  };
}
