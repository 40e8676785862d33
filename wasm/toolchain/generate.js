// Writes the catalog, the schema and the reference from the descriptions in the core.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildNative } from "./cmake.js";
import { referenceOf } from "./reference.js";
import { schemaOf } from "./schema.js";
import { announce, capture, root, SetupError } from "./shell.js";

/** @param {unknown} value */
const jsonText = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** @param {{ check: boolean }} options With `check`, a stale file is an error and nothing is written. */
export function generate({ check }) {
  const described = capture(join(buildNative(["fieldwright_describe"]), "fieldwright_describe"), []);
  if (described === undefined) throw new SetupError("fieldwright_describe failed");
  const catalog = JSON.parse(described);
  const files = {
    "wasm/src/catalog.json": jsonText(catalog),
    "schema.json": jsonText(schemaOf(catalog)),
    "docs/reference.md": referenceOf(catalog),
  };
  const stale = Object.entries(files).filter(
    ([path, text]) => !existsSync(join(root, path)) || readFileSync(join(root, path), "utf8") !== text,
  );
  if (check && stale.length > 0) {
    throw new SetupError(`out of date: ${stale.map(([path]) => path).join(", ")}. Run \`npm run generate\`.`);
  }
  for (const [path, text] of stale) {
    announce(`Writing ${path}`);
    writeFileSync(join(root, path), text);
  }
}
