// This compiles the whole core, which takes minutes.
import { readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { execute, newProject, root } from "../support/project.js";

test("an install from a git URL builds by itself and runs the main job", {
  timeout: 60 * 60_000,
}, async () => {
  const project = newProject();
  onTestFinished(() => rmSync(project, { recursive: true }));
  const commit = (await execute("git", ["rev-parse", "HEAD"], root)).trim();
  const example = (name) => join(root, "examples", "earthquakes", name);

  await execute(
    "npm",
    ["install", "--no-audit", "--no-fund", `git+${pathToFileURL(resolve(root))}#${commit}`],
    project,
  );

  const command = join(project, "node_modules/.bin/fieldwright");
  const output = await execute(command, ["run", example("mapping.yaml"), example("input.json")], project);
  expect(output).toBe(readFileSync(example("expected.csv"), "utf8"));
});
