// What a file's name says, and files that are read whole.
import { type BigIntStats, fstatSync, readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { INPUT_FORMATS, OUTPUT_FORMATS } from "../../features.js";
import { commandError, systemError } from "../exit.ts";

export const STANDARD_STREAM = "-";

export function isGzipped(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** That of `a.csv.gz` is `.csv`. */
export function extensionOf(path: string): string {
  return extname(path.replace(/\.gz$/i, "")).toLowerCase();
}

export function formatOf(path: string): string | undefined {
  const formats = [...Object.entries(INPUT_FORMATS), ...Object.entries(OUTPUT_FORMATS)];
  return formats.find(([, extensions]) => extensions.includes(extensionOf(path)))?.[0];
}

export function inputName(path: string): string {
  return path === STANDARD_STREAM ? "standard input" : path;
}

/** With bigints, as a file's number on Windows does not fit a double. */
export function statInput(path: string): BigIntStats {
  let stats: BigIntStats;
  try {
    stats = path === STANDARD_STREAM ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
  } catch (cause) {
    throw systemError(`read ${inputName(path)}`, cause);
  }
  if (stats.isDirectory()) throw commandError(`cannot read ${inputName(path)}: it is a directory`);
  return stats;
}

/** Undefined if it cannot be read. */
export function tryStatInput(path: string): BigIntStats | undefined {
  try {
    return statInput(path);
  } catch {
    return undefined;
  }
}

/** A file's size, or 0 if it cannot be read from the middle. */
export function seekableSize(path: string): number {
  const stats = path === STANDARD_STREAM || isGzipped(path) ? undefined : tryStatInput(path);
  return stats?.isFile() ? Number(stats.size) : 0;
}

/** `most` bounds what a `.gz` file may unpack to. */
export async function readWhole(path: string, most = 2 ** 30): Promise<Uint8Array> {
  try {
    const before = tryStatInput(path);
    const bytes = readFileSync(path === STANDARD_STREAM ? 0 : path);
    const after = tryStatInput(path);
    if (
      before?.isFile() &&
      before.size > 0 &&
      before.ino === after?.ino &&
      before.mtimeNs !== after.mtimeNs
    ) {
      throw new Error("it changed while it was read");
    }
    return isGzipped(path) ? (await import("node:zlib")).gunzipSync(bytes, { maxOutputLength: most }) : bytes;
  } catch (cause) {
    throw systemError(`read ${inputName(path)}`, cause);
  }
}
