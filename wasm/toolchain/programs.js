// Finding and starting programs, on Windows too.
import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";

/** @typedef {{ platform: string, env: NodeJS.ProcessEnv }} System */

/** @param {string} path */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * On Windows `npm` is `npm.cmd`, and the file named just `npm` beside it is a script for another system.
 * @param {string} path
 * @param {System} system
 */
function executableAt(path, { platform, env }) {
  if (platform !== "win32") return isExecutable(path) ? path : undefined;
  const extensions = (env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";").filter(Boolean);
  const hasOne = extensions.some((extension) => path.toLowerCase().endsWith(extension));
  return (hasOne ? [path] : extensions.map((extension) => path + extension)).find(isExecutable);
}

/**
 * @param {string} name Or a path.
 * @param {string[]} [alsoIn] Folders to try after PATH.
 * @param {System} [system]
 * @returns {string | undefined}
 */
export function findProgram(name, alsoIn = [], system = process) {
  if (basename(name) !== name) return executableAt(name, system);
  const folders = [...(system.env.PATH ?? "").split(delimiter), ...alsoIn].filter(Boolean);
  return folders.map((folder) => executableAt(join(folder, name), system)).find(Boolean);
}

/**
 * What to give `spawn`. A batch file runs only in a shell, which takes one line.
 * @param {string} program
 * @param {string[]} args
 * @param {System} [system]
 * @returns {{ file: string, args: string[], shell: boolean }}
 */
export function invocationOf(program, args, system = process) {
  const file = (system.platform === "win32" && findProgram(program, [], system)) || program;
  if (system.platform !== "win32" || !/\.(bat|cmd)$/i.test(file)) return { file, args, shell: false };
  const words = [file, ...args].map((word) => `"${word.replaceAll('"', '""').replace(/\\+$/, "$&$&")}"`);
  return { file: words.join(" "), args: [], shell: true };
}
