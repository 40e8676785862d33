// Bundles the compiled TypeScript in dist/ into the package's entries.
import { copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { root } from "./shell.js";

const dist = join(root, "dist");
const PLATFORMS = ["node", "browser", "inline", "production", "workerd", "edge-light"];
const BUILT_ON_MAIN = ["yaml", "tools", "tools-inline"];
const EXTERNAL = ["node:*", "*.wasm", "*.wasm?module", "*-base64.js", "fieldwright", "yaml"];

/**
 * esbuild is loaded late, as it may only just have been installed.
 * @param {import("esbuild").BuildOptions} options
 */
export function esbuild(options) {
  /** @type {typeof import("esbuild")} */
  const { buildSync } = createRequire(import.meta.url)("esbuild");
  return buildSync({ absWorkingDir: root, format: "esm", logLevel: "warning", ...options });
}

/**
 * Loading thirty small modules would take longer than loading the wasm, so the entries share a few.
 * @param {string} folder
 * @param {string[]} entries
 * @param {string[]} external
 */
function bundled(folder, entries, external) {
  for (const name of readdirSync(folder)) if (/^shared\b/.test(name)) rmSync(join(folder, name));
  const { outputFiles = [] } = esbuild({
    entryPoints: entries.map((name) => join(folder, `${name}.js`)),
    bundle: true,
    splitting: true,
    // Every entry then reaches these, so they and all that they import are one file.
    inject: ["api", "compile"].map((name) => join(dist, `${name}.js`)),
    chunkNames: "shared-[hash]",
    outdir: folder,
    external,
    allowOverwrite: true,
    write: false,
  });
  return outputFiles;
}

export function bundleEntries() {
  // An import that is left external keeps its text, so in dist/slim/ "./glue.js" is the slim module's.
  const slim = bundled(join(dist, "slim"), PLATFORMS, [...EXTERNAL, "*/glue.js", "*/catalog-json.js"]);
  const main = bundled(dist, [...PLATFORMS, ...BUILT_ON_MAIN], [...EXTERNAL, "*/catalog-json.js"]);
  for (const { path, contents } of [...slim, ...main]) writeFileSync(path, contents);
  writeFileSync(join(dist, "slim", "catalog-json.js"), 'export { default } from "../catalog-json.js";\n');
}

/** Loading the command's modules and yaml's one by one would take longer than starting Node. */
export function bundleCommand() {
  const folder = join(dist, "cli");
  for (const name of readdirSync(folder)) if (/^shared\b/.test(name)) rmSync(join(folder, name));
  esbuild({
    entryPoints: ["main", "worker"].map((name) => join(folder, `${name}.js`)),
    bundle: true,
    splitting: true,
    chunkNames: "shared-[hash]",
    outdir: folder,
    external: ["node:*", "tinypool"],
    allowOverwrite: true,
  });
}

/** It needs no network and no bundler settings, so it takes the entries that have the wasm embedded. */
export function bundleElement() {
  const alias = { fieldwright: "./inline.js", "fieldwright/tools": "./tools-inline.js" };
  esbuild({
    entryPoints: ["web/src/element/index.ts"],
    outfile: "dist/element.js",
    bundle: true,
    minify: true,
    target: "es2022",
    alias,
    external: Object.values(alias),
  });
  copyFileSync(join(root, "web", "src", "element", "element.d.ts"), join(dist, "element.d.ts"));
}
