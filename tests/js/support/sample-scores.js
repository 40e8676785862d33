// Scores `suggest` on the model-written tables and tasks of tests/samples.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";

const EXAMPLE_ROWS = 3;

/** The paragraphs of a file after its first, each as lines. */
export function readSamples(name) {
  const text = readFileSync(new URL(`../../samples/${name}`, import.meta.url), "utf8");
  const [, ...paragraphs] = text.trimEnd().split("\n\n");
  return paragraphs.map((paragraph) => paragraph.split("\n"));
}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Types and the formats of times, and no other help: no titles, patterns or lists of values. */
function schemaOf(value, name = "") {
  if (Array.isArray(value)) return { type: "array", items: schemaOf(value[0]) };
  if (isObject(value)) {
    const members = Object.entries(value).map(([key, member]) => [key, schemaOf(member, key)]);
    return { type: "object", properties: Object.fromEntries(members) };
  }
  if (typeof value === "number") return { type: Number.isInteger(value) ? "integer" : "number" };
  if (typeof value === "boolean") return { type: "boolean" };
  if (/^\d{4}-\d\d-\d\dT/.test(value)) return { type: "string", format: "date-time" };
  const isDate = value === null ? /date$/i.test(name) : /^\d{4}-\d\d-\d\d$/.test(value);
  return isDate ? { type: "string", format: "date" } : { type: "string" };
}

/** `[path, wanted, found]` for each field. */
function* pairsOf(wanted, found, path) {
  if (Array.isArray(wanted) && isObject(wanted[0])) {
    for (const key of Object.keys(wanted[0])) {
      const column = (items) => items?.map((item) => item[key]);
      yield [`${path}[*].${key}`, column(wanted), column(found)];
    }
  } else if (isObject(wanted)) {
    for (const key of Object.keys(wanted))
      yield* pairsOf(wanted[key], found?.[key], path ? `${path}.${key}` : key);
  } else {
    yield [path, wanted, found];
  }
}

export function tableOf(lines) {
  const wanted = lines.at(-1);
  // 80.0 is a number, but would parse as an integer.
  const schema = schemaOf(JSON.parse(wanted.replace(/(:-?\d+)\.0(?=[,}])/g, "$1.5")));
  return { document: `${lines.slice(0, -1).join("\n")}\n`, schema, wanted: JSON.parse(wanted) };
}

export function taskOf(lines) {
  const rows = lines.map((line) => line.split(" → "));
  const recordOf = (cells) => Object.fromEntries(cells.split(" | ").map((cell, at) => ["abcde"[at], cell]));
  const wanted = rows.map(([, result]) => ({ result }));
  const document = JSON.stringify(rows.map(([cells]) => recordOf(cells)));
  return { document, example: wanted.slice(0, EXAMPLE_ROWS), wanted };
}

/**
 * Each field of a table's schema, as `suggest` gives it and with `right` added. `run(mapping, document)` gives
 * the records that are written.
 */
export async function scoreTable(lines, { suggest, run }) {
  const { document, schema, wanted } = tableOf(lines);
  const { mapping, fields } = await suggest(document, { schema });
  const [first] = await run(mapping, document);
  return [...pairsOf(wanted, first, "")].map(([path, value, found]) => {
    const field = fields.find((each) => each.path === path || each.path === `${path}[*]`);
    const right = value === null ? field.expression === undefined : isDeepStrictEqual(found, value);
    return { ...field, path, right };
  });
}

/** The field that `suggest` finds from a task's first rows; it is `right` if it gives all of them. */
export async function scoreTask(lines, { suggest, run }) {
  const { document, example, wanted } = taskOf(lines);
  const { mapping, fields } = await suggest(document, { example });
  return { ...fields[0], right: isDeepStrictEqual(await run(mapping, document), wanted) };
}
