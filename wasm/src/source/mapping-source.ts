// A mapping as a person wrote it: JSON, YAML or an XML export. For the command and the playground.
import { type Document, parseDocument, type YAMLError } from "yaml";
import { type Diagnostic, MappingError } from "../errors.ts";
import { parseValue } from "../values/parse.ts";
import { locatePointer, offsetAt, positionAt, type Range } from "./locate.ts";
import { YamlMistake, yamlToJson } from "./yaml-to-json.ts";

export type Syntax = "json" | "yaml" | "xml";

const QUOTE_HINT =
  "Put the whole key or expression in double quotes if it starts with a quote or one of @ ` [ { * & !, " +
  "or holds ': '.";

const YAML_WORDING: Partial<Record<YAMLError["code"], { message?: string; hint?: string }>> = {
  BAD_SCALAR_START: { hint: QUOTE_HINT },
  BLOCK_AS_IMPLICIT_KEY: { hint: QUOTE_HINT },
  BLOCK_IN_FLOW: { hint: QUOTE_HINT },
  TAG_RESOLVE_FAILED: { hint: QUOTE_HINT },
  UNEXPECTED_TOKEN: { hint: QUOTE_HINT },
  BAD_DQ_ESCAPE: { hint: "Inside double quotes, write a backslash twice; or leave the double quotes out." },
  TAB_AS_INDENT: { hint: "Indent with spaces." },
  MULTIPLE_DOCS: { message: "a mapping must be one YAML document", hint: "Remove the --- line." },
};

function guessSyntax(text: string): Syntax {
  if (/^\s*<(?!<)/.test(text)) return "xml";
  try {
    JSON.parse(text);
    return "json";
  } catch {
    return "yaml";
  }
}

export class MappingSource {
  /** As given; ranges count from its start. */
  readonly text: string;
  readonly syntax: Syntax;
  #parsed: Document | undefined;

  constructor(text: string, syntax: Syntax = guessSyntax(text)) {
    this.text = text;
    this.syntax = syntax;
  }

  /** The text to give `compile`, with digits and key order as written. Throws MappingError for bad YAML. */
  toMapping(): string {
    if (this.syntax !== "yaml") return this.text;
    const { errors, warnings, contents } = this.#document;
    // One YAML error sets off others, so only the first is worth showing.
    const error = errors[0] ?? warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    if (error) {
      const { message = error.message.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase()), hint } =
        YAML_WORDING[error.code] ?? {};
      throw this.#yamlError(error.pos[0], message, hint);
    }
    if (contents === null) throw this.#yamlError(0, "the mapping is empty", "Start with 'steps: []'.");
    try {
      return yamlToJson(this.#document);
    } catch (mistake) {
      if (!(mistake instanceof YamlMistake)) throw mistake;
      throw this.#yamlError(mistake.offset, mistake.message, mistake.hint);
    }
  }

  /** As JavaScript values; undefined for XML, and for YAML that holds only comments. */
  toValue(): unknown {
    if (this.syntax === "xml") return undefined;
    const isBlank = this.syntax === "yaml" && !this.#document.contents && this.#document.errors.length === 0;
    return isBlank ? undefined : parseValue(this.toMapping());
  }

  /** Where a diagnostic of `toMapping` or `compile` points; not for a run's, whose line is in the input. */
  locateMistake(diagnostic: Diagnostic): Range | undefined {
    const { line, column = 1 } = diagnostic;
    const linesAreOurs = this.syntax !== "yaml" || diagnostic.code === "invalid_yaml";
    if (line === undefined || !linesAreOurs) return this.locate(diagnostic);
    const start = offsetAt(this.text, line, column);
    return { start, end: Math.min(start + 1, this.text.length) };
  }

  /** Where any diagnostic's `pointer` and `span` lie in the text. */
  locate(diagnostic: Diagnostic): Range | undefined {
    if (diagnostic.pointer === undefined || this.syntax === "xml") return undefined;
    return locatePointer(this.text, this.#document, diagnostic);
  }

  /** JSON is YAML too, so one parser finds the places in both. */
  get #document(): Document {
    this.#parsed ??= parseDocument(this.text, { uniqueKeys: false, prettyErrors: false });
    return this.#parsed;
  }

  #yamlError(offset: number, message: string, hint?: string): MappingError {
    const { line, column } = positionAt(this.text, offset);
    return new MappingError(`line ${line}, column ${column}: ${message}${hint ? `\n  ${hint}` : ""}`, [
      { severity: "error", code: "invalid_yaml", message, ...(hint && { hint }), line, column },
    ]);
  }
}
