// A record's JSON text as a list of fields. It is not parsed to values, which would change digits and key order.
import { spellName } from "./paths.ts";

export interface Leaf {
  /** As an expression spells it: ``items[0].`Unit Price` ``. */
  path: string;
  /** The path with `[*]` for each index. */
  pattern: string;
  /** A scalar, `{}` or `[]`, as written. */
  json: string;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\[\s*\]|\{\s*\}|[[\]{},]|[^\s[\]{},:]+/g;

export function leavesOf(json: string): Leaf[] {
  const tokens = json.match(TOKEN) ?? [];
  const leaves: Leaf[] = [];
  let at = 0;

  function readValue(path: string, pattern: string): void {
    const token = tokens[at++];
    if (token === "{") {
      do {
        const name = (path ? "." : "") + spellName(JSON.parse(tokens[at++]));
        readValue(path + name, pattern + name);
      } while (tokens[at++] === ",");
    } else if (token === "[") {
      let index = 0;
      do readValue(`${path || "$"}[${index++}]`, `${pattern || "$"}[*]`);
      while (tokens[at++] === ",");
    } else if (path || token !== "{}") {
      leaves.push({ path: path || "$", pattern: pattern || "$", json: token });
    }
  }

  readValue("", "");
  return leaves;
}

export function typeOfJson(json: string): "string" | "number" | "keyword" {
  if (json.startsWith('"')) return "string";
  return /^[-\d]/.test(json) ? "number" : "keyword";
}

/** Text without its quotes, and any other value as it is written. */
export function shownValue(json: string): string {
  return json.startsWith('"') ? JSON.parse(json) : json;
}
