import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const root = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");

const source = ["core/src/", "wasm/src/", "wasm/bindings/"]
  .flatMap((folder) => readdirSync(new URL(folder, root), { recursive: true }).map((name) => folder + name))
  .filter((path) => /\.(cpp|hpp|ts)$/.test(path))
  .map(read)
  .join("\n");

/** The ways that the source spells a code where it makes a diagnostic. */
const CODES = [
  // In C++ the parts of the message follow it.
  /(?<!choice|Type::Call)[(,]\s*"([a-z_]+)",\s*\{(?!\})/g,
  // An XML fault's code comes after its hint.
  /"\},\s*"([a-z_]+)"\);/g,
  /\b(?:fail|failRecord|failRun|failure|makeDiagnostic|makeWarning)\(\s*"([a-z_]+)"/g,
  /\bcode(?::| ==?=?) "([a-z_]+)"/g,
  /"((?:bad|invalid|limit)_[a-z_]+)"/g,
];
const inSource = new Set(CODES.flatMap((pattern) => [...source.matchAll(pattern)].map(([, code]) => code)));

const [, tables] = /^## Error codes$(.*?)^## /ms.exec(read("docs/limits.md"));
const firstCells = tables.match(/^\| `[^|]*/gm).join();
const listed = new Set([...firstCells.matchAll(/`([a-z_]+)`/g)].map(([, code]) => code));

test("docs/limits.md lists every code in the source, and no other", () => {
  expect([...listed].sort()).toEqual([...inSource].sort());
});
