import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const COMMAND = fileURLToPath(new URL("../../../dist/cli/main.js", import.meta.url));

/** A temporary folder with these files, for the command to run in. Objects are written as JSON. */
export function folderWith(files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "fieldwright-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(cwd, name), isRaw ? content : JSON.stringify(content));
  }
  const env = { ...process.env, NODE: process.execPath, COMMAND };
  const argumentsOf = (line) => [COMMAND, ...line.split(" ").filter(Boolean)];
  return {
    path: (name) => join(cwd, name),
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    list: () => readdirSync(cwd).sort(),
    run: (line, input = "", settings = {}) =>
      spawnSync(process.execPath, argumentsOf(line), {
        cwd,
        input,
        env: { ...env, ...settings },
        encoding: "utf8",
        maxBuffer: Infinity,
      }),
    /** A shell line in which `fieldwright` is the command. */
    shell: (line) =>
      spawnSync("sh", ["-c", `fieldwright() { "$NODE" "$COMMAND" "$@"; }; ${line}`], {
        cwd,
        env,
        encoding: "utf8",
      }),
    start(line) {
      const child = spawn(process.execPath, argumentsOf(line), { cwd });
      onTestFinished(() => child.kill());
      let stderr = "";
      child.stderr.on("data", (text) => {
        stderr += text;
      });
      return { child, ended: once(child, "close").then(([status]) => ({ status, stderr })) };
    },
  };
}
