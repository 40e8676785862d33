// The fields that some records have.
import { leavesOf } from "./leaves.ts";
import { isWithin, looseKey } from "./paths.ts";

/** From each path, with `[*]` for any item, to a sample of its values as JSON. */
export type Fields = Map<string, string>;

const VAGUE = new Set(["null", '""', "[]", "{}"]);

export function fieldsOf(records: string[]): Fields {
  const fields: Fields = new Map();
  for (const record of records) {
    for (const { pattern, json } of leavesOf(record)) {
      const known = fields.get(pattern);
      if (known === undefined || VAGUE.has(known)) fields.set(pattern, json);
    }
  }
  return fields;
}

/** The field itself, or else the fields inside it. */
export function samplesAt(fields: Fields, path: string): [string, string][] {
  const key = looseKey(path);
  const inside = [...fields].filter(([each]) => isWithin(looseKey(each), key));
  const exact = inside.filter(([each]) => looseKey(each) === key);
  return exact.length > 0 ? exact : inside;
}
