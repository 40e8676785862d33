// What the set-up scripts share: places, progress and running programs. They need no npm package.
import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "fieldwright");

/** A fault that its message explains, so no stack trace is shown. */
export class SetupError extends Error {}

/**
 * Progress goes to standard error, which leaves standard output to the command's records.
 * @param {string} text
 */
export function announce(text) {
  console.error(`==> ${text}`);
}

/**
 * @param {string} name
 * @param {string[]} [alsoIn] Folders to try after PATH.
 * @returns {string | undefined}
 */
export function findProgram(name, alsoIn = []) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...alsoIn];
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

/** @param {string} path */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Runs a program with its output on standard error, and throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (error) throw new SetupError(`could not start ${program}: ${error.message}`);
  if (status !== 0) throw new SetupError(`this failed: ${[program, ...args].join(" ").slice(0, 300)}`);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {string | undefined} Its standard output, if it succeeds.
 */
export function capture(program, args, env) {
  const { status, stdout } = spawnSync(program, args, {
    cwd: root,
    env,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return status === 0 ? stdout : undefined;
}

/**
 * Whether the first version number that a program prints is at least `wanted`.
 * @param {string} program
 * @param {string} wanted
 */
export function hasVersion(program, wanted) {
  const found = capture(program, ["--version"])?.match(/\s(\d+(?:\.\d+)*)/)?.[1];
  return found !== undefined && found.localeCompare(wanted, "en", { numeric: true }) >= 0;
}
