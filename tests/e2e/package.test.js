import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, inject, test } from "vitest";
import { execute, root } from "./support/project.js";

const installed = (path) => readFileSync(join(inject("project"), "node_modules/fieldwright", path));
const tool = (name, ...args) => execute(join(root, "node_modules/.bin", name), args, inject("project"));

test("publint finds nothing wrong", async () => {
  expect(await tool("publint", "run", "--strict", inject("tarball"))).not.toMatch(/Errors|Warnings/);
});

test("the types resolve for Node and for bundlers", async () => {
  // The wasm file is an asset, whose type is the bundler's business.
  const options = ["--profile", "esm-only", "--exclude-entrypoints", "fieldwright.wasm", "importers.wasm"];
  await expect(tool("attw", inject("tarball"), ...options)).resolves.toContain("fieldwright/inline");
});

test.each([
  ["the DOM's", ["--lib", "es2022,dom"]],
  ["Node's", ["--lib", "es2022", "--types", "node", "--typeRoots", join(root, "node_modules/@types")]],
])("a strict TypeScript program checks with %s types alone", async (_name, types) => {
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", ...types];
  expect(await tool("tsc", ...options, "tests/e2e/fixtures/typed.ts")).toBe("");
});

test("the wasm and glue that a native mapping loads take at most 350 KB gzipped", () => {
  const [wasm, glue, importers] = ["fieldwright.wasm", "glue.js", "importers.wasm"].map(
    (name) => gzipSync(installed(`dist/${name}`), { level: 9 }).length,
  );
  console.log(`gzipped bytes: wasm ${wasm}, glue ${glue}; importers, loaded on demand, ${importers}`);
  expect(wasm + glue).toBeLessThanOrEqual(350_000);
});

test("the package carries the licences of what is linked into it", () => {
  expect(installed("LICENSE").toString()).toContain("MIT License");
  expect(installed("THIRD_PARTY_NOTICES.md").toString()).toContain("PCRE2");
});
