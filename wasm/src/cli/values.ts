// The values of --table, --var and --now. The core reads them, so they mean what they would in a mapping.
import { MappingError } from "../errors.ts";
import { Mapper } from "../mapper.ts";
import { Plan } from "../plan.ts";
import type { Result } from "../types.ts";
import { jsonObject, wholeNumber } from "./arguments.ts";
import { CommandError, commandError } from "./exit.ts";
import { formatOf, readWhole } from "./files.ts";
import { inData } from "./report.ts";

/** A table is one record, but is not held to the size of one. */
const TABLE_LIMITS = JSON.stringify({ limits: { recordBytes: 2 ** 30 } });

/** The core's hints name input options, which a table does not have. */
const TABLE_HINTS: Record<string, string | undefined> = {
  invalid_encoding: "Save the table with the encoding UTF-8.",
  invalid_csv: "A table starts with its header, and every row has as many cells.",
};

function mapperOf(mapping: object): Mapper {
  return new Mapper(new Plan(JSON.stringify(mapping), TABLE_LIMITS));
}

function mapFile<T>(path: string, mapping: object): Result<T> {
  try {
    return mapperOf(mapping).run<T>(readWhole(path));
  } catch (error) {
    if (!(error instanceof MappingError)) throw error;
    const lines = error.diagnostics.map((each) =>
      inData(path, { ...each, hint: TABLE_HINTS[each.code] ?? each.hint }),
    );
    throw new CommandError(lines.join("\n"));
  }
}

/** With two columns a key gives the second cell; with more, an object of the other cells. */
function csvTable(path: string): string {
  const steps = [{ select: { names: "keys($)", cells: "values($)" } }];
  const rows = mapFile<{ names: string[]; cells: string[] }>(path, {
    input: { format: "csv" },
    steps,
  }).records;
  const table = new Map<string, string>();
  for (const { names, cells } of rows ?? []) {
    if (cells.length < 2) throw commandError(`the table ${path} needs a key column and a value column`);
    const [key] = cells;
    const [, ...others] = names.map((name, index): [string, string] => [name, JSON.stringify(cells[index])]);
    const value = others.length === 1 ? others[0][1] : jsonObject(others);
    if ((table.get(key) ?? value) !== value) {
      throw commandError(`the table ${path} has two different rows for the key ${JSON.stringify(key)}`);
    }
    table.set(key, value);
  }
  return jsonObject([...table]);
}

/** The table as JSON text. */
export function readTable(path: string): string {
  if (formatOf(path) === "csv") return csvTable(path);
  const { text } = mapFile(path, { input: { records: "/" }, output: { format: "json", single: true } });
  if (text.startsWith("{")) return text;
  throw commandError(`the table ${path} must be a JSON object of keys and values`);
}

/** As JSON text. A variable whose default is text takes text; any other takes JSON if the value is JSON. */
export function variableValue(text: string, declared: unknown): string {
  if (typeof declared === "string") return JSON.stringify(text);
  try {
    JSON.parse(text);
    return text;
  } catch {
    return JSON.stringify(text);
  }
}

export function epochMilliseconds(text: string): number {
  if (/^-?\d+$/.test(text)) return wholeNumber("now", text);
  const [{ time }] = mapperOf({ steps: [{ select: { time: "try(parseTime(text), null)" } }] }).map([
    { text },
  ]);
  if (typeof time === "number") return time;
  throw commandError(`--now takes epoch milliseconds or an ISO time, not '${text}'`);
}
