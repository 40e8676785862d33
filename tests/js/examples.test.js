// Each job of examples/ is run through the command: its mapping.*, input.* and tables.json give expected.*.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { folderWith } from "./support/command.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const node = (...args) => execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" });

/** The folders that hold a program. tests/e2e runs those on the packed package. */
const PROGRAMS = ["browser", "cpp", "node", "worker"];
const jobs = readdirSync(join(root, "examples")).filter((name) => !PROGRAMS.includes(name));

test.each(jobs)("examples/%s gives its expected output", (name) => {
  const folder = join(root, "examples", name);
  const files = (kind) =>
    readdirSync(folder)
      .filter((file) => file.startsWith(`${kind}.`))
      .map((file) => join(folder, file));
  // The command takes each table from a file of its own.
  const tables = Object.assign({}, ...files("tables").map((path) => JSON.parse(readFileSync(path, "utf8"))));
  const { path } = folderWith(tables);
  const options = Object.keys(tables).flatMap((table) => ["--table", `${table}=${path(table)}`]);

  const output = node("dist/cli/main.js", "run", ...files("mapping"), ...files("input"), ...options);

  expect(output).toBe(readFileSync(files("expected")[0], "utf8"));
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
