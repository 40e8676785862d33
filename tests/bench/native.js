import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildNative } from "../../wasm/toolchain/cmake.js";
import { checkEqual, compileOptions, median } from "./race.js";

let folder;

/** The median milliseconds of the native release build, whose output must equal `expected`. */
export function timeNatively(job, { bytes, tables, rounds }, expected) {
  folder ??= buildNative(["fieldwright_time"], "release");
  const files = Object.entries({
    "bench-mapping.json": JSON.stringify(job.mapping),
    "bench-options.json": JSON.stringify(compileOptions(job, tables)),
    "bench-input": bytes,
  }).map(([name, content]) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  });
  const { status, stdout, stderr } = spawnSync(join(folder, "fieldwright_time"), [...files, String(rounds)], {
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status !== 0) throw new Error(`${job.name} failed natively: ${stderr}`);
  checkEqual(`${job.name}: the native build`, stdout, expected);
  return median(String(stderr).trim().split("\n").map(Number));
}
