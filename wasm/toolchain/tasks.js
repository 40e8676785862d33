// The npm scripts: `node wasm/toolchain/tasks.js TASK [ARGS]`. Each does all the set-up that it needs.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { build } from "./build.js";
import { buildNative } from "./cmake.js";
import { runExample } from "./examples.js";
import { generate } from "./generate.js";
import { ensurePackages, runPackage } from "./packages.js";
import { announce, root, run, SetupError } from "./shell.js";

/** Where the user typed the npm command. */
const userFolder = process.env.INIT_CWD ?? process.cwd();

/** @param {string[]} args */
function start(args) {
  build();
  const program = args.length > 0 ? "dist/cli/main.js" : "examples/earthquakes/run.js";
  const command = [join(root, program), ...args];
  process.exitCode = spawnSync(process.execPath, command, { cwd: userFolder, stdio: "inherit" }).status ?? 2;
}

/**
 * @param {string} project
 * @param {string[]} args
 */
function vitest(project, args) {
  announce(`Running the ${project} tests`);
  runPackage("vitest", ["run", "--project", project, ...args], {
    stdio: "inherit",
  });
}

/** @param {string[]} args */
function test(args) {
  build();
  const folder = buildNative(["fieldwright_tests"]);
  announce("Running the native tests");
  run(join(folder, "fieldwright_tests"), [], { stdio: "inherit" });
  vitest("wasm", args);
}

/** @param {string[]} args */
function soak(args) {
  build();
  process.env.FIELDWRIGHT_SOAK = "1";
  vitest("wasm", ["soak", ...args]);
}

/**
 * @param {string} script
 * @param {string[]} args
 */
function runScript(script, args) {
  run(process.execPath, [join(root, script), ...args], { cwd: userFolder, stdio: "inherit" });
}

/** @param {string[]} args */
function bench(args) {
  build();
  runScript("tests/bench/main.js", args);
}

/** @param {string[]} args */
function web(args) {
  build();
  runPackage("vite", ["web", ...args], { stdio: "inherit" });
}

/** @param {string} project */
const testPackage = (project) => (/** @type {string[]} */ args) => {
  build();
  vitest(project, args);
};

/** @type {Record<string, (args: string[]) => void>} */
const tasks = {
  build,
  // All that the tests would build on their way, so that they can then run side by side.
  "build:native": () => buildNative(["fieldwright_tests", "fieldwright_native", "fieldwright_outcomes"]),
  start,
  test,
  "test:e2e": testPackage("e2e"),
  "test:runtimes": testPackage("runtimes"),
  "test:soak": soak,
  bench,
  fuzz: (args) => runScript("tests/fuzz/run.js", args),
  web,
  example: runExample,
  generate: (args) => generate({ check: args.includes("--check") }),
  packages: ensurePackages,
  // npm also runs `prepare` after a plain install in a checkout. Only an install from elsewhere, such as
  // from a git URL, has to build.
  prepare: () => {
    if (realpathSync(userFolder) !== realpathSync(root)) build();
  },
};

const [name, ...args] = process.argv.slice(2);
try {
  if (!Object.hasOwn(tasks, name)) throw new SetupError(`name a task: ${Object.keys(tasks).join(", ")}`);
  tasks[name](args);
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 2;
}
