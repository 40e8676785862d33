// JSON as JavaScript source.
import { printJson } from "../source.ts";

/** Whether its digits and key order are the same after a round through JavaScript values. */
export function survivesAsValue(json: string): boolean {
  return printJson(JSON.stringify(JSON.parse(json))) === printJson(json);
}

function keyOf(key: string): string {
  // Written plainly, this key would set the prototype.
  if (key === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
}

function source(value: unknown, indent: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const parts = Object.entries(value).map(
    ([key, member]) => (Array.isArray(value) ? "" : `${keyOf(key)}: `) + source(member, inner),
  );
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  if (parts.length === 0) return open + close;
  const line = Array.isArray(value) ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
  if (line.length <= 60 && !line.includes("\n")) return line;
  return `${open}\n${parts.map((part) => `${inner}${part},\n`).join("")}${indent}${close}`;
}

export function literal(json: string, indent = ""): string {
  return source(JSON.parse(json), indent);
}
