// Installs the npm packages when they are absent or out of date.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { announce, root, run } from "./shell.js";

/** @param {string} folder */
export function manifestOf(folder) {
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
  run("npm", ["install", "--no-save", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}

/**
 * Runs a development dependency's program.
 * @param {string} name
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function runPackage(name, args, options) {
  run(join(root, "node_modules", ".bin", name), args, options);
}
