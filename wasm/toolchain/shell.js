// What the set-up scripts share: places, progress and running programs. They need no npm package.
import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { findProgram, invocationOf } from "./programs.js";

export { findProgram };

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "fieldwright");
const QUIETLY = fileURLToPath(new URL("./quietly.js", import.meta.url));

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
 * @param {string} program
 * @param {string[]} programArgs
 * @param {import("node:child_process").SpawnSyncOptions} options
 */
function start(program, programArgs, options) {
  const { file, args, shell } = invocationOf(program, programArgs);
  return spawnSync(file, args, { cwd: root, shell, ...options });
}

/**
 * Runs a program, and throws if it fails. Unless `stdio` is given, its output is shown only then.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const isQuiet = options.stdio === undefined && process.env.FIELDWRIGHT_VERBOSE !== "1";
  const { status, error } = isQuiet
    ? start(process.execPath, [QUIETLY, program, ...args], { stdio: ["ignore", 2, 2], ...options })
    : start(program, args, { stdio: ["ignore", 2, 2], ...options });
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
  const { status, stdout } = start(program, args, { env, maxBuffer: Infinity });
  return status === 0 ? String(stdout) : undefined;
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
