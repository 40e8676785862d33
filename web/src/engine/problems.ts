import type { Diagnostic } from "fieldwright";
import type { MappingSource, Range } from "../source.ts";
import type { TextName } from "../work/work.ts";

/** A diagnostic or a log line, with where it points in the editors. */
export interface Problem extends Omit<Diagnostic, "severity" | "span" | "pointer"> {
  kind: "error" | "reject" | "warning" | "log";
  place?: Range & { text: TextName };
  /** The input text of a rejected record, and its further faults. */
  source?: string;
  others?: string[];
}

/** Errors from the YAML reader are of another class than the package's, so they are known by their shape. */
export function diagnosticsOf(error: unknown): Diagnostic[] {
  const { diagnostics, message = String(error) } = error as { diagnostics?: Diagnostic[]; message?: string };
  return diagnostics ?? [{ severity: "error", code: "failed", message: message.replace(/\.$/, "") }];
}

export function sentenceOf({ message, hint }: Pick<Diagnostic, "message" | "hint">): string {
  return hint ? `${message}. ${hint}` : `${message}.`;
}

/** A pointer to the whole text is no place to show. */
export function rangeAt(source: MappingSource, pointer: string | undefined): Range | undefined {
  return pointer ? source.locate({ severity: "warning", code: "", message: "", pointer }) : undefined;
}

/** A mistake found before the run. Its line, if it has one, is not the input's. */
export function mistakeIn(text: TextName, source: MappingSource, diagnostic: Diagnostic): Problem {
  const { severity, code, message, hint } = source.explain(diagnostic);
  const range =
    diagnostic.pointer === "" && text === "mapping" ? undefined : source.locateMistake(diagnostic);
  return { kind: severity, code, message, hint, place: range && { ...range, text } };
}

export function runProblem(kind: Problem["kind"], mapping: MappingSource, diagnostic: Diagnostic): Problem {
  const { severity: _severity, span: _span, pointer, ...facts } = diagnostic;
  const range = pointer ? mapping.locate(diagnostic) : undefined;
  return { ...facts, kind, place: range && { ...range, text: "mapping" } };
}
