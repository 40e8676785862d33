// The official tests of JSON Schema. The release that is fetched has draft 7 but not 2020-12, whose required
// tests run too if FIELDWRIGHT_SCHEMA_SUITE names their folder.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compile } from "fieldwright";
import { expect, test } from "vitest";
import { condaPrograms } from "../../wasm/toolchain/emscripten.js";
import { findProgram } from "../../wasm/toolchain/shell.js";
import { readCases } from "./support/corpus.js";

const DRAFT_7 = '"$schema":"http://json-schema.org/draft-07/schema#"';
const FORMATS = ["date", "time", "date-time", "email", "uri", "ipv4", "ipv6"];
const OTHER_DOCUMENT = /"\$(ref|dynamicRef)":"https?:\/\/json-schema.org|localhost:1234/;

function fetchSuite() {
  const script = fileURLToPath(new URL("support/schema-suite.cmake", import.meta.url));
  const printed = execFileSync(findProgram("cmake", [condaPrograms]), ["-P", script], { encoding: "utf8" });
  return /Folder: (.*)/.exec(printed)[1];
}

const filesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folder, name));

/** How many tests ran, and the names of those that failed. A schema that needs another document is refused. */
async function runSuite(files, withDraft = (schema) => schema) {
  const failed = [];
  let count = 0;
  for (const { description, raw } of files.flatMap((file) => readCases(readFileSync(file, "utf8")))) {
    const schema = withDraft(raw.schema);
    const mapper = await compile(`{"input":{"format":"ndjson","schema":${schema}}}`).catch((error) => {
      const leadsOutside = OTHER_DOCUMENT.test(schema) && /leads outside/.test(error.message);
      if (!leadsOutside) failed.push(`${description}: ${error.message}`);
    });
    for (const each of mapper ? readCases(raw.tests) : []) {
      const codes = [];
      const onReject = ({ diagnostics }) => codes.push(...diagnostics.map(({ code }) => code));
      const { counts } = mapper.run(each.raw.data, { onReject });
      const verdict = each.valid ? counts.written === 1 : codes[0] === "schema";
      if (!verdict) failed.push(`${description}: ${each.description}`);
      count++;
    }
    mapper?.dispose();
  }
  return { count, failed };
}

test("draft 7, with big numbers and the formats that are checked", async () => {
  const folder = join(fetchSuite(), "tests/draft7");
  const optional = ["bignum", "zeroTerminatedFloats", ...FORMATS.map((format) => `format/${format}`)];
  const files = [...filesIn(folder), ...optional.map((name) => join(folder, "optional", `${name}.json`))];

  const { count, failed } = await runSuite(files, (schema) => schema.replace(/^\{(?!\})/, `{${DRAFT_7},`));

  expect(failed).toEqual([]);
  expect(count).toBeGreaterThan(450);
}, 180_000);

test.runIf(process.env.FIELDWRIGHT_SCHEMA_SUITE)("2020-12", async () => {
  const { count, failed } = await runSuite(filesIn(process.env.FIELDWRIGHT_SCHEMA_SUITE));

  expect(failed).toEqual([]);
  expect(count).toBeGreaterThan(1000);
});
