// The fields that the traced records have, at any point among the steps.
import type { TracedRecord } from "fieldwright";
import { leavesOf } from "./leaves.ts";

/** From each path, with `[*]` for any item, to a sample of its values as JSON. */
export type Fields = Map<string, string>;

/** Later records seldom bring new fields, and this is done between keystrokes. */
const MOST_CHARACTERS = 40_000;
const VAGUE = new Set(["null", '""', "[]", "{}"]);

export function fieldsOf(records: string[]): Fields {
  const fields: Fields = new Map();
  let characters = 0;
  for (const record of records) {
    for (const { pattern, json } of leavesOf(record)) {
      const known = fields.get(pattern);
      if (known === undefined || VAGUE.has(known)) fields.set(pattern, json);
    }
    characters += record.length;
    if (characters > MOST_CHARACTERS) break;
  }
  return fields;
}

export function isUnreadable({ steps }: TracedRecord): boolean {
  return steps[0]?.pointer === "/input";
}

/** The records that have been through this many steps. */
export function recordsAfter(trace: TracedRecord[], stepCount: number): string[] {
  const readable = trace.filter((record) => !isUnreadable(record));
  return readable.flatMap(({ input, steps }) =>
    stepCount === 0 ? input : (steps[stepCount - 1]?.records ?? []),
  );
}

/** What a step can read. If no record gets that far, it is what the last step before it was given. */
export function fieldsBefore(trace: TracedRecord[], step: number): Fields {
  for (let count = step; count >= 0; count--) {
    const records = recordsAfter(trace, count);
    if (records.length > 0) return fieldsOf(records);
  }
  return new Map();
}

/**
 * A path without its indexes, quoting and `#text`. The data decides whether an XML element is a list or carries
 * attributes, and one path reads it either way.
 */
export function looseKey(path: string): string {
  return path
    .replace(/(`[^`]*`)|\[[^\]]*\]/g, "$1")
    .replaceAll("`", "")
    .replace(/\.#text$/, "");
}

/** Both are loose keys. */
export function isWithin(key: string, parent: string): boolean {
  return key === parent || parent === "$" || key.startsWith(`${parent}.`);
}

/** The field itself, or else the fields inside it. */
export function samplesAt(fields: Fields, path: string): [string, string][] {
  const key = looseKey(path);
  const inside = [...fields].filter(([each]) => isWithin(looseKey(each), key));
  const exact = inside.filter(([each]) => looseKey(each) === key);
  return exact.length > 0 ? exact : inside;
}
