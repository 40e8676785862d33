import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject } from "vitest";
import { execute } from "./project.js";

/** `report` is what fixtures/corpus.js gave in some runtime. */
export function expectSameAsNative(report) {
  const native = JSON.parse(readFileSync(join(inject("project"), "native-outcomes.json"), "utf8"));
  expect(Object.keys(native).length).toBeGreaterThan(0);
  expect(report).toEqual(native);
}

/** Runs the corpus with a command-line runtime. */
export async function corpusUnder(program, args) {
  const script = "tests/e2e/fixtures/corpus-script.js";
  // Results must not depend on the host's zone or locale, so these are far from the usual ones.
  const host = { TZ: "Pacific/Chatham", LC_ALL: "tr_TR.UTF-8" };
  return JSON.parse(await execute(program, [...args, script], inject("project"), host));
}
