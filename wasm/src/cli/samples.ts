// The commands `inspect` and `suggest`.
import type { InspectedField, Inspection } from "../sample-types.ts";
import { inspectText, suggestText } from "../samples.ts";
import { printJson, printYaml } from "../source/print.ts";
import { parseValue } from "../values/parse.ts";
import { stringifyValue } from "../values/stringify.ts";
import type { Invocation, Options } from "./arguments.ts";
import { commandError, systemError } from "./exit.ts";
import { formatOf, inputName, isGzipped } from "./files.ts";
import { gunzip } from "./gunzip.ts";
import { jsonObject, type Member } from "./json-text.ts";
import { print } from "./output.ts";
import { platform } from "./platform.ts";
import { printable } from "./printable.ts";
import { openStream } from "./readers.ts";
import { inData, reported, withEncodingHint } from "./report.ts";
import { readText, SourceFile } from "./source-file.ts";
import { printSuggestion } from "./suggestion.ts";

/** More than the tools look at, so that they know that the document goes on. */
const SAMPLE_BYTES = 2 * 1024 * 1024;
const LONGEST_SAMPLE = 30;

/** The start of a document; all of a workbook, whose table of contents is at its end. */
async function readSample(path: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stream = await openStream(path);
    for await (const chunk of isGzipped(path) ? gunzip(stream) : stream) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= (chunks[0].toString("latin1", 0, 4) === "PK\x03\x04" ? 2 ** 30 : SAMPLE_BYTES)) break;
    }
  } catch (cause) {
    throw systemError(`read ${inputName(path)}`, cause);
  }
  return Buffer.concat(chunks);
}

async function ask(
  tool: typeof inspectText,
  path: string,
  { from, encoding }: Options,
  more: Member[] = [],
): Promise<string> {
  // The tools tell JSON from NDJSON better than an extension does.
  const format = from ?? (formatOf(path)?.endsWith("json") ? undefined : formatOf(path));
  const options = jsonObject([["input", JSON.stringify({ format, encoding })], ...more]);
  return tool(platform, await readSample(path), options).catch((error) => {
    throw reported(error, (diagnostic) => inData(inputName(path), withEncodingHint(diagnostic)));
  });
}

function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replaceAll("\t", "\\t")));
  const widths = cells[0].map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column].length), 0),
  );
  return cells
    .map(
      (row) =>
        `${row
          .map((cell, column) => cell.padEnd(widths[column]))
          .join("  ")
          .trimEnd()}\n`,
    )
    .join("");
}

function rowOf({ path, types, filled, samples, holds }: InspectedField): string[] {
  const details = [
    ...[holds?.format].flat(),
    holds?.language,
    holds?.decimalMark && `mark ${holds.decimalMark}`,
  ].filter(Boolean);
  const shown = samples.map((sample) => [...stringifyValue(sample, "a sample")]);
  return [
    path,
    types.join(" or "),
    `${Math.floor(filled * 100 + 1e-9)}%`,
    holds
      ? `${holds.kind}${details.length > 0 ? ` (${details.join(", ")})` : ""}${holds.doubt ? "?" : ""}`
      : "",
    shown
      .map((text) =>
        (text.length > LONGEST_SAMPLE ? [...text.slice(0, LONGEST_SAMPLE - 1), "…"] : text).join(""),
      )
      .join(", "),
  ];
}

export async function inspectCommand({ operands: [path], options }: Invocation): Promise<number> {
  const json = await ask(inspectText, path, options);
  if (options.json) return print(printJson(json));
  const { input, records, fields } = parseValue(json) as Inspection;
  const doubts = fields.flatMap(({ path, holds }) =>
    holds?.doubt ? `${printable(`? ${path}: ${holds.doubt}`)}\n` : [],
  );
  const sections = [
    printYaml(JSON.stringify({ input })).replace(/[^\n]+/g, printable),
    table([["Field", "Type", "Filled", "Holds", "Samples"], ...fields.map(rowOf)]),
    `${doubts.join("")}From ${records} record${records === 1 ? "" : "s"}.\n`,
  ];
  return print(sections.join("\n"));
}

export async function suggestCommand({ operands: [path], options }: Invocation): Promise<number> {
  const { schema, example } = options;
  if (schema === undefined && example === undefined) {
    throw commandError(
      "suggest needs --schema FILE or --example FILE",
      "The example is the wanted output for the first few records.",
    );
  }
  const json = await ask(suggestText, path, options, [
    ["schema", schema === undefined ? undefined : (await SourceFile.readPart(schema)).toJson()],
    ["example", example === undefined ? undefined : await exampleOf(example)],
  ]);
  const { text, fields } = JSON.parse(json);
  const read = [path, schema ?? [], example ?? []].flat();
  return print(options.json ? printJson(text) : printSuggestion(text, fields), options.output, read);
}

/** A list of records in YAML, or a document in any format that is read. */
async function exampleOf(path: string): Promise<string> {
  return /\.ya?ml$/i.test(path)
    ? (await SourceFile.readPart(path)).toJson()
    : JSON.stringify(await readText(path));
}
