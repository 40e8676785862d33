// Which formats a run uses: the flags', else the mapping's own, else the file extensions'.
import { parseDocument } from "yaml";
import { isPlainObject } from "../options.ts";
import { yamlToJson } from "../source/yaml-to-json.ts";
import type { CompileOptions } from "../types.ts";
import { namedValues, type Options } from "./arguments.ts";
import { commandError } from "./exit.ts";
import { extensionOf, formatOf } from "./files.ts";

type Section = Record<string, unknown>;

/** Mistakes in the mapping are left for the core to report. */
function asSection(value: unknown): Section {
  return isPlainObject(value) ? value : {};
}

function topLevelOf(mapping: string): Section {
  try {
    return asSection(JSON.parse(mapping));
  } catch {
    return {};
  }
}

/** Undefined if the section names its format, or the extensions name none. */
function guessInputFormat(section: Section, paths: string[]): string | undefined {
  if (section.format !== undefined) return undefined;
  const formats = new Set(paths.map(formatOf).filter((format) => format !== undefined));
  // The JSON reader takes values in a row too, and only it can look for records inside them.
  if ((formats.has("json") || section.records !== undefined) && formats.delete("ndjson")) formats.add("json");
  if (formats.size <= 1) return [...formats][0];
  throw commandError(
    `the inputs have different formats: ${[...formats].join(", ")}`,
    "Map each format by itself.",
  );
}

/** The `input` option covers every input, so a format for one of them has to go into the mapping. */
function withNamedFormats(mapping: string, inputs: Section, options: Options): string {
  const files = namedValues("input", options.input);
  const document = parseDocument(mapping, { uniqueKeys: false });
  for (const [name, section] of Object.entries(inputs)) {
    const paths = files.filter(([each]) => each === name).map(([, path]) => path);
    const format = isPlainObject(section) && guessInputFormat(section, paths);
    if (format) document.addIn(["inputs", name], document.createPair("format", format));
  }
  return yamlToJson(document);
}

function outputOption(section: Section, { to, output = "" }: Options): Section | undefined {
  const format = to ?? (section.format === undefined ? formatOf(output) : undefined);
  const isTabbed = format === "csv" && extensionOf(output) === ".tsv" && section.delimiter === undefined;
  return format === undefined ? undefined : { format, delimiter: isTabbed ? "\t" : undefined };
}

/** The mapping to compile, and the options that set its formats. */
export function withFormats(
  mapping: string,
  options: Options,
  paths: string[],
): { mapping: string } & Pick<CompileOptions, "input" | "output"> {
  const { input, inputs, output: section } = topLevelOf(mapping);
  const output = outputOption(asSection(section), options);
  // A Wizzie plan has `inputs` too, but reads plain files.
  if (options.from === undefined && options.input !== undefined && isPlainObject(inputs)) {
    return { mapping: withNamedFormats(mapping, inputs, options), output };
  }
  const format = options.from ?? guessInputFormat(asSection(input), paths);
  return { mapping, input: format === undefined ? undefined : { format }, output };
}
