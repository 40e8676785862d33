// Each folder of examples/ that holds a mapping, an input and an expected output is run through the command.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("../..", import.meta.url));
const node = (...args) => execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" });

const jobs = readdirSync(join(root, "examples"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => {
    const folder = join(root, "examples", name);
    const [mapping, input, expected] = ["mapping.", "input.", "expected."].map((start) => {
      const file = readdirSync(folder).find((candidate) => candidate.startsWith(start));
      return file && join(folder, file);
    });
    return { name, mapping, input, expected };
  })
  .filter(({ mapping, input, expected }) => mapping && input && expected);

test.each(jobs)("examples/$name gives its expected output", ({ mapping, input, expected }) => {
  expect(node("dist/cli/main.js", "run", mapping, input)).toBe(readFileSync(expected, "utf8"));
});

test("npm start maps the real USGS feed", () => {
  const { features } = JSON.parse(
    readFileSync(join(root, "node_modules/vega-datasets/data/earthquakes.json")),
  );
  const strong = features.filter(({ properties }) => properties.mag >= 2.5);

  const printed = node("examples/earthquakes/run.js");

  expect(printed).toContain(`\n${strong[0].id},${new Date(strong[0].properties.time).toISOString()},`);
  expect(printed).toContain(
    `read ${features.length}, written ${strong.length}, filtered ${features.length - strong.length}, rejected 0`,
  );
});
