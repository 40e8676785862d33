import { createReadStream, fstatSync, readFileSync, type Stats, statSync } from "node:fs";
import { extname } from "node:path";
import { commandError, systemError } from "./exit.ts";

export const STANDARD_STREAM = "-";
const READ_BYTES = 1024 * 1024;

const FORMATS_BY_EXTENSION: Record<string, string | undefined> = {
  ".json": "json",
  ".geojson": "json",
  ".ndjson": "ndjson",
  ".jsonl": "ndjson",
  ".xml": "xml",
  ".rss": "xml",
  ".atom": "xml",
  ".csv": "csv",
  ".tsv": "csv",
};

export function extensionOf(path: string): string {
  return extname(path).toLowerCase();
}

export function formatOf(path: string): string | undefined {
  return FORMATS_BY_EXTENSION[extensionOf(path)];
}

export function inputName(path: string): string {
  return path === STANDARD_STREAM ? "standard input" : path;
}

export function statInput(path: string): Stats {
  let stats: Stats;
  try {
    stats = path === STANDARD_STREAM ? fstatSync(0) : statSync(path);
  } catch (cause) {
    throw systemError(`read ${inputName(path)}`, cause);
  }
  if (stats.isDirectory()) throw commandError(`cannot read ${inputName(path)}: it is a directory`);
  return stats;
}

export function readWhole(path: string): Buffer {
  try {
    return readFileSync(path === STANDARD_STREAM ? 0 : path);
  } catch (cause) {
    throw systemError(`read ${inputName(path)}`, cause);
  }
}

export async function* readChunks(path: string): AsyncGenerator<Uint8Array, void> {
  try {
    yield* path === STANDARD_STREAM ? process.stdin : createReadStream(path, { highWaterMark: READ_BYTES });
  } catch (cause) {
    throw systemError(`read ${inputName(path)}`, cause);
  }
}
