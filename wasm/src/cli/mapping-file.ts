import { MappingError } from "../errors.ts";
import { isPlainObject } from "../options.ts";
import { Plan } from "../plan.ts";
import { MappingSource, type Syntax } from "../source/mapping-source.ts";
import { jsonObject, namedValues, type Options, wholeNumber } from "./arguments.ts";
import { CommandError, commandError } from "./exit.ts";
import { extensionOf, formatOf, inputName, readWhole } from "./files.ts";
import { Reporter } from "./report.ts";
import { readTable } from "./values.ts";

export interface MappingFile {
  plan: Plan;
  reporter: Reporter;
  /** The mapping's own file, and its tables'. */
  paths: string[];
}

const SYNTAXES: Record<string, Syntax | undefined> = { ".json": "json", ".xml": "xml" };

function readSource(path: string): MappingSource {
  const bytes = readWhole(path);
  try {
    return new MappingSource(
      new TextDecoder("utf-8", { fatal: true }).decode(bytes),
      SYNTAXES[extensionOf(path)],
    );
  } catch {
    throw commandError(`${inputName(path)} is not UTF-8 text`, "Save it with the encoding UTF-8.");
  }
}

/** The top level of a native mapping; empty for text that the core will import or refuse. */
function sectionsOf(mapping: string): Record<string, Record<string, unknown> | undefined> {
  try {
    const sections = JSON.parse(mapping);
    return isPlainObject(sections) ? (sections as Record<string, Record<string, unknown>>) : {};
  } catch {
    return {};
  }
}

/** The one format that the inputs' extensions name, if any. */
function formatOfAll(paths: string[]): string | undefined {
  const formats = new Set(paths.map(formatOf).filter((format) => format !== undefined));
  // The JSON reader takes several values in a row.
  if (formats.has("json")) formats.delete("ndjson");
  if (formats.size <= 1) return [...formats][0];
  throw commandError(
    `the inputs have different formats: ${[...formats].join(", ")}`,
    "Map each format by itself.",
  );
}

/** The flags, else the mapping's own sections, else the extensions. */
function formatOptions(mapping: string, options: Options, inputs: string[]): object {
  const sections = sectionsOf(mapping);
  const declaresInput = sections.inputs !== undefined || sections.input?.format !== undefined;
  const from = options.from ?? (declaresInput ? undefined : formatOfAll(inputs));
  const file = sections.output?.format === undefined ? (options.output ?? "") : "";
  const to = options.to ?? formatOf(file);
  const isTabbed =
    to === "csv" && extensionOf(options.output ?? "") === ".tsv" && !sections.output?.delimiter;
  return {
    input: from === undefined ? undefined : { format: from },
    output: to === undefined ? undefined : { format: to, delimiter: isTabbed ? "\t" : undefined },
  };
}

function compileOptions(options: Options, formats: object): string {
  const limits = namedValues("limit", options.limit).map(([name, text]) => [
    name,
    wholeNumber("limit", text),
  ]);
  const members = Object.entries({ ...formats, only: options.only, limits: Object.fromEntries(limits) })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, string] => [name, JSON.stringify(value)]);
  const tables = namedValues("table", options.table).map(([name, path]): [string, string] => [
    name,
    readTable(path),
  ]);
  return jsonObject([...members, ["tables", jsonObject(tables)]]);
}

/** Prints the mapping's warnings, or fails with all its mistakes. `inputs` is absent if nothing will be run. */
export function compileMappingFile(path: string, options: Options, inputs?: string[]): MappingFile {
  const source = readSource(path);
  const reporter = new Reporter(inputName(path), source);
  try {
    const mapping = source.toMapping();
    const plan = new Plan(
      mapping,
      compileOptions(options, inputs ? formatOptions(mapping, options, inputs) : {}),
    );
    for (const warning of plan.description.warnings) console.error(reporter.inMapping(warning));
    return { plan, reporter, paths: [path, ...namedValues("table", options.table).map(([, file]) => file)] };
  } catch (error) {
    if (!(error instanceof MappingError)) throw error;
    throw new CommandError(error.diagnostics.map((diagnostic) => reporter.inMapping(diagnostic)).join("\n"));
  }
}
