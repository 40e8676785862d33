// FIELDWRIGHT_CASES keeps the files whose path contains it.
import { readdirSync, readFileSync } from "node:fs";
import * as api from "fieldwright";
import { describe, expect, test } from "vitest";
import { nodePlatform } from "../../dist/node-platform.js";
import { Plan } from "../../dist/plan.js";
import { MappingSource } from "../../dist/source/mapping-source.js";
import { printJson, printYaml } from "../../dist/source/print.js";
import { canonicalJson, checkCase, compileCase, mappingOf, readCases, runWhole } from "./support/corpus.js";

const folder = new URL("../cases/", import.meta.url);
const files = readdirSync(folder, { recursive: true }).filter(
  (name) => name.endsWith(".json") && name.includes(process.env.FIELDWRIGHT_CASES ?? ""),
);

/** What `fieldwright import` starts from. */
async function nativeJson(testCase) {
  const { tables, limits, only } = testCase;
  const plan = await Plan.compile(
    nodePlatform,
    mappingOf(testCase),
    JSON.stringify({ tables, limits, only }),
  );
  return plan.describe("describeMapping");
}

describe.each(files)("%s", (file) => {
  for (const testCase of readCases(readFileSync(new URL(file, folder), "utf8"))) {
    test(testCase.name, async () => {
      const { problems, outcome } = await checkCase(api, testCase);
      expect(problems).toEqual([]);
      if (testCase.refused !== undefined) return;

      const json = await nativeJson(testCase);
      const fromYaml = new MappingSource(printYaml(json), "yaml").toMapping();
      expect(canonicalJson(printJson(json))).toBe(canonicalJson(json));
      expect(canonicalJson(fromYaml)).toBe(canonicalJson(json));
      const again = runWhole(await compileCase(api, testCase, fromYaml), testCase);
      expect([again.text, again.rejects.length]).toEqual([outcome.text, outcome.rejects.length]);
    });
  }
});

test("the runner reports a case that is wrong", async () => {
  const wrong = readCases(`[
    {"mapping":{},"input":[{"a":9007199254740993}],"expect":[{"a":9007199254740992}]},
    {"mapping":{},"input":[{"a":1}],"expectText":"{}"},
    {"mapping":{},"input":[{"a":1}],"fails":""},
    {"mapping":{},"input":[],"expect":[],"rejects":1},
    {"mapping":{},"refused":""}]`);
  for (const testCase of wrong) expect((await checkCase(api, testCase)).problems).not.toEqual([]);
});
