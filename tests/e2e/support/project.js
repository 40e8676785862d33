import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export { root } from "../../../wasm/toolchain/shell.js";

/** An empty npm project outside the checkout. */
export function newProject() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "fieldwright-")));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  return folder;
}

/** Gives a program's standard output. It runs without the settings that npm and Vitest pass down. */
export async function execute(program, args, cwd, settings = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_registry)|INIT_CWD|NODE_ENV|VITEST)/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), ...settings };
  try {
    return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: Infinity })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout?.slice(-4000) ?? ""}`);
  }
}
