import { MappingError } from "../errors.ts";
import { nodePlatform } from "../node-platform.ts";
import { Plan } from "../plan.ts";
import { MappingSource, type Syntax } from "../source/mapping-source.ts";
import { jsonObject, namedValues, type Options, wholeNumber } from "./arguments.ts";
import { CommandError, commandError } from "./exit.ts";
import { extensionOf, inputName, readWhole } from "./files.ts";
import { withFormats } from "./formats.ts";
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
export async function compileMappingFile(
  path: string,
  options: Options,
  inputs?: string[],
): Promise<MappingFile> {
  const source = readSource(path);
  const reporter = new Reporter(inputName(path), source);
  try {
    const written = source.toMapping();
    for (const warning of source.warnings) console.error(reporter.inMapping(warning));
    const { mapping, ...formats } = inputs ? withFormats(written, options, inputs) : { mapping: written };
    const plan = await Plan.compile(nodePlatform, mapping, compileOptions(options, formats));
    for (const warning of plan.description.warnings) console.error(reporter.inMapping(warning));
    return { plan, reporter, paths: [path, ...namedValues("table", options.table).map(([, file]) => file)] };
  } catch (error) {
    if (!(error instanceof MappingError)) throw error;
    throw new CommandError(error.diagnostics.map((diagnostic) => reporter.inMapping(diagnostic)).join("\n"));
  }
}
