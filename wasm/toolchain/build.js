// Builds dist/: the wasm, its loader and the compiled TypeScript.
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

function compileTypeScript() {
  const sources = join(root, "wasm", "src");
  const inputs = readdirSync(sources, { recursive: true, encoding: "utf8" }).map((name) =>
    join(sources, name),
  );
  const newest = Math.max(...[...inputs, join(root, "tsconfig.json")].map((path) => statSync(path).mtimeMs));
  const command = join(dist, "cli", "main.js");
  const stamp = join(root, "build", "typescript-compiled");
  if (existsSync(command) && existsSync(stamp) && statSync(stamp).mtimeMs > newest) return;
  announce("Compiling TypeScript");
  runPackage("tsc", []);
  chmodSync(command, 0o755);
  writeFileSync(stamp, "");
}

export function build() {
  ensurePackages();
  const folder = buildWasm();
  mkdirSync(dist, { recursive: true });
  copyWasm(folder);
  writeCatalog();
  compileTypeScript();
}
