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

/** These keep Wrangler, Deno and Bun from reporting usage or looking for updates. */
const OFFLINE = {
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_SEND_METRICS: "false",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
};

/** The environment without the settings that npm and Vitest pass down. */
export function userEnvironment() {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_registry)|INIT_CWD|NODE_ENV|VITEST)/.test(name),
  );
  return { ...Object.fromEntries(inherited), ...OFFLINE };
}

/** Gives a program's standard output. */
export async function execute(program, args, cwd, settings = {}) {
  const env = { ...userEnvironment(), ...settings };
  try {
    return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: Infinity })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout?.slice(-4000) ?? ""}`);
  }
}
