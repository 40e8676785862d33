// Diagnostics as the command prints them.
import type { Diagnostic } from "../errors.ts";
import { positionAt, type Range } from "../source/locate.ts";
import type { MappingSource } from "../source/mapping-source.ts";
import type { Counts } from "../types.ts";

/** How much of a long line is shown on each side of the mistake. */
const CONTEXT = 80;

/** Data must not drive the terminal or forge a line of the report. */
export function printable(text: string): string {
  return text.replace(
    /(?!\t)\p{Cc}/gu,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

function headline(place: string, { severity, code, message, record }: Diagnostic): string {
  const subject = record === undefined ? "" : `record ${record}: `;
  return printable(`${place}: ${severity}: ${subject}${message} [${code}]`);
}

function hintLines({ hint }: Diagnostic): string[] {
  return hint ? [`  hint: ${printable(hint)}`] : [];
}

function excerpt(text: string, { start, end }: Range, line: number): string[] {
  const lead = text.slice(Math.max(0, start - CONTEXT), start).replace(/^.*\n/s, "");
  const rest = text.slice(start, start + CONTEXT).replace(/[\r\n].*/s, "");
  const indent = printable(lead).replace(/[^\t]/gu, " ");
  const carets = "^".repeat(Math.max(1, [...rest.slice(0, end - start)].length));
  return [
    `  ${line} | ${printable(lead + rest)}`,
    `  ${" ".repeat(String(line).length)} | ${indent}${carets}`,
  ];
}

export class Reporter {
  readonly #path: string;
  readonly #source: MappingSource;
  /** A million rejects tend to come from a few places. */
  readonly #places = new Map<string, string>();

  constructor(path: string, source: MappingSource) {
    this.#path = path;
    this.#source = source;
  }

  /** A mistake in the mapping, or a warning about it: its place, its line, a caret and a hint. */
  inMapping(found: Diagnostic): string {
    const diagnostic = this.#source.explain(found);
    const { text } = this.#source;
    const range = this.#source.locateMistake(diagnostic);
    if (!range) return [headline(this.#path, diagnostic), ...hintLines(diagnostic)].join("\n");
    const { line, column } = positionAt(text, range.start);
    const first = headline(`${this.#path}:${line}:${column}`, diagnostic);
    return [first, ...excerpt(text, range, line), ...hintLines(diagnostic)].join("\n");
  }

  /** A fault in the data, with the place in the mapping that met it. */
  inRun(input: string, diagnostic: Diagnostic): string {
    const key = `${diagnostic.span?.start}${diagnostic.pointer}`;
    const place = this.#places.get(key) ?? this.#placeLine(diagnostic);
    this.#places.set(key, place);
    return inData(input, diagnostic) + place;
  }

  #placeLine(diagnostic: Diagnostic): string {
    const range = this.#source.locate(diagnostic);
    if (!range) return "";
    const { line, column } = positionAt(this.#source.text, range.start);
    return `\n  at ${this.#path}:${line}:${column}`;
  }
}

export function inData(input: string, diagnostic: Diagnostic): string {
  const place = [input, diagnostic.line, diagnostic.column].filter((part) => part !== undefined).join(":");
  return [headline(place, diagnostic), ...hintLines(diagnostic)].join("\n");
}

export function describeCounts({ read, written, filtered, rejected }: Counts): string {
  return `${read} read, ${written} written, ${filtered} filtered, ${rejected} rejected`;
}
