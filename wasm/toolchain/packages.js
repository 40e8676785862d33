// Installs the npm packages when they are absent or out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installOnce } from "./install.js";
import { announce, cache, root, run } from "./shell.js";

// The last two undo what an enclosing npm command passes down through the environment.
const INSTALL_OPTIONS = ["--no-audit", "--no-fund", "--no-global", "--no-dry-run"];

/** @param {string} folder */
function manifestOf(folder) {
  const path = join(folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

export function ensurePackages() {
  const { dependencies, devDependencies } = manifestOf(root);
  const current = Object.entries({ ...dependencies, ...devDependencies }).every(
    ([name, version]) => manifestOf(join(root, "node_modules", name)).version === version,
  );
  if (current) return;
  announce("Installing npm packages");
  run("npm", ["install", "--no-save", "--include=dev", "--ignore-scripts", ...INSTALL_OPTIONS]);
}

/**
 * Installs a large package that few tasks need into the per-user cache, and not into node_modules.
 * @param {string} name
 * @param {string} version
 * @param {Record<string, string>} [peers] Their versions, by name.
 * @returns {string} The folder that holds its node_modules.
 */
export function ensureLargePackage(name, version, peers = {}) {
  const folder = join(cache, `${name.replace(/^@/, "").replace("/", "-")}-${version}`);
  installOnce(folder, () => {
    mkdirSync(folder);
    writeFileSync(
      join(folder, "package.json"),
      JSON.stringify({ dependencies: { [name]: version, ...peers } }),
    );
    run("npm", ["install", ...INSTALL_OPTIONS], { cwd: folder });
  });
  return folder;
}

/**
 * @param {string} name Of both a large package and its program.
 * @param {string} version
 * @returns {string} The program.
 */
export function ensureTool(name, version) {
  return join(ensureLargePackage(name, version), "node_modules", ".bin", name);
}

export const ensureWrangler = () => ensureTool("wrangler", "4.86.0");

/**
 * Runs a development dependency's program.
 * @param {string} name
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function runPackage(name, args, options) {
  run(join(root, "node_modules", ".bin", name), args, options);
}
