// Builds dist/: the wasm, its loader, the compiled TypeScript and the playground.
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { buildWasm } from "./cmake.js";
import { ensurePackages, runPackage } from "./packages.js";
import { announce, root } from "./shell.js";

const dist = join(root, "dist");

/**
 * @param {string} path
 * @param {string | Buffer} content
 */
function writeIfChanged(path, content) {
  if (!existsSync(path) || !readFileSync(path).equals(Buffer.from(content))) writeFileSync(path, content);
}

/** @param {string} folder */
function copyWasm(folder) {
  const wasm = readFileSync(join(folder, "fieldwright.wasm"));
  writeIfChanged(join(dist, "fieldwright.wasm"), wasm);
  // The loader never fetches the wasm, but a bundler that saw its URL there would ship the file regardless.
  const glue = readFileSync(join(folder, "fieldwright.js"), "utf8");
  writeIfChanged(join(dist, "glue.js"), glue.replace(/new URL\(.fieldwright\.wasm.[^)]*\)\.href/, '""'));
  writeIfChanged(join(dist, "wasm-base64.js"), `export default "${wasm.toString("base64")}";\n`);
}

/** As one string it costs nothing until `catalog()` is called, and needs no JSON module support. */
function writeCatalog() {
  const json = JSON.stringify(JSON.parse(readFileSync(join(root, "wasm", "src", "catalog.json"), "utf8")));
  writeIfChanged(join(dist, "catalog-json.js"), `export default ${JSON.stringify(json)};\n`);
}

/**
 * Whether a product was made after the last change to its sources.
 * @param {string} product
 * @param {string} stamp
 * @param {string[]} sources Files and folders, relative to the root.
 */
function isCurrent(product, stamp, sources) {
  if (!existsSync(product) || !existsSync(stamp)) return false;
  const made = statSync(stamp).mtimeMs;
  /** @type {(path: string) => boolean} */
  const isOlder = (path) => {
    const stats = statSync(path);
    if (stats.mtimeMs >= made) return false;
    const names = stats.isDirectory() ? readdirSync(path) : [];
    return names.every((name) => /^(\.|node_modules$)/.test(name) || isOlder(join(path, name)));
  };
  return sources.every((source) => isOlder(join(root, source)));
}

function compileTypeScript() {
  const command = join(dist, "cli", "main.js");
  const stamp = join(root, "build", "typescript-compiled");
  if (isCurrent(command, stamp, ["wasm/src", "tsconfig.json"])) return;
  announce("Compiling TypeScript");
  runPackage("tsc", []);
  chmodSync(command, 0o755);
  writeFileSync(stamp, "");
}

function buildPlayground() {
  const stamp = join(root, "build", "playground-built");
  const sources = ["web", "examples", "wasm/src", "dist/fieldwright.wasm", "dist/glue.js", "package.json"];
  if (isCurrent(join(dist, "playground", "index.html"), stamp, sources)) return;
  announce("Building the playground");
  // Under any other NODE_ENV the package's exports give the entry with the wasm inlined.
  runPackage("vite", ["build", "web", "--logLevel", "warn"], {
    env: { ...process.env, NODE_ENV: "production" },
  });
  writeFileSync(stamp, "");
}

export function build() {
  ensurePackages();
  const folder = buildWasm();
  mkdirSync(dist, { recursive: true });
  copyWasm(folder);
  writeCatalog();
  compileTypeScript();
  buildPlayground();
}
