// Installs programs into the per-user cache.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { announce, cache, findProgram, run, SetupError } from "./shell.js";

/** @param {string} folder */
const unfinishedMark = (folder) => `${folder}.unfinished`;

/** @param {string} folder */
export const isInstalled = (folder) => existsSync(folder) && !existsSync(unfinishedMark(folder));

/**
 * Marks the folder while it is being filled, so that an interrupted install starts over.
 * @param {string} folder
 * @param {() => void} fill
 */
export function installOnce(folder, fill) {
  if (isInstalled(folder)) return;
  announce(`Installing ${folder} (once per user)`);
  mkdirSync(cache, { recursive: true });
  writeFileSync(unfinishedMark(folder), "");
  rmSync(folder, { recursive: true, force: true });
  fill();
  rmSync(unfinishedMark(folder));
}

/**
 * @param {string} prefix
 * @param {string[]} packages Of conda-forge.
 */
export function installWithConda(prefix, packages) {
  if (isInstalled(prefix)) return;
  const client = ["micromamba", "mamba", "conda"].map((name) => findProgram(name)).find(Boolean);
  if (!client) throw new SetupError("no conda client (micromamba, mamba or conda) is on PATH");
  const options = ["--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  installOnce(prefix, () => run(client, ["create", ...options, ...packages]));
}
