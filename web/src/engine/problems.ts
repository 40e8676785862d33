import type { Diagnostic } from "fieldwright";
import type { MappingSource, Range } from "../source.ts";

export type TextName = "mapping" | "tables" | "variables";

/** A diagnostic or a log line, with where it points in the editors. */
export interface Problem extends Omit<Diagnostic, "severity" | "span" | "pointer"> {
  kind: "error" | "reject" | "warning" | "log";
  place?: Range & { text: TextName };
  /** The input text of a rejected record. */
  source?: string;
}

/** Errors from the YAML reader are of another class than the package's, so they are known by their shape. */
export function diagnosticsOf(error: unknown): Diagnostic[] {
  const { diagnostics, message = String(error) } = error as { diagnostics?: Diagnostic[]; message?: string };
  return diagnostics ?? [{ severity: "error", code: "failed", message }];
}

/** A mistake found before the run. Its line, if it has one, is not the input's. */
export function mistakeIn(text: TextName, source: MappingSource, diagnostic: Diagnostic): Problem {
  const { severity, code, message, hint } = diagnostic;
  const range = source.locateMistake(diagnostic);
  return { kind: severity, code, message, hint, place: range && { ...range, text } };
}

export function runProblem(kind: Problem["kind"], mapping: MappingSource, diagnostic: Diagnostic): Problem {
  const { code, message, hint, record, line, column } = diagnostic;
  const range = mapping.locate(diagnostic);
  return { kind, code, message, hint, record, line, column, place: range && { ...range, text: "mapping" } };
}
