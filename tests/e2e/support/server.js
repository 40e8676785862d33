import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { onTestFinished } from "vitest";
import { userEnvironment } from "./project.js";

/** Runs a development server until the test ends, and gives the address that it prints. */
export function startServer(program, args, cwd) {
  // In a process group of its own, so that the programs that it starts end with it.
  const server = spawn(program, args, { cwd, env: userEnvironment(), detached: true });
  onTestFinished(() => {
    if (server.exitCode === null) process.kill(-server.pid);
  });
  let printed = "";
  return new Promise((resolve, reject) => {
    server.on("error", reject).on("exit", () => reject(new Error(`${program} stopped:\n${printed}`)));
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (data) => {
        printed += stripVTControlCharacters(String(data));
        const address = printed.match(/http:\/\/(localhost|127\.0\.0\.1):\d+\/?(?=\s)/);
        if (address) resolve(address[0]);
      });
    }
  });
}
