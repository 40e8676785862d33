// Bundles the compiled TypeScript in dist/ into the package's entries.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { root } from "./shell.js";

const dist = join(root, "dist");
/** An import that is left external keeps its text. */
const EXTERNAL = [
  "node:*",
  "*.wasm",
  "*.wasm?module",
  "*.base64.js",
  "*/catalog-json.js",
  "fieldwright",
  "yaml",
];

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
 * @param {string[]} entries The generated ones.
 */
export function bundleEntries(entries) {
  for (const name of readdirSync(dist)) if (/^shared\b/.test(name)) rmSync(join(dist, name));
  esbuild({
    entryPoints: [...entries, ...["yaml.js", "tools.js"].map((name) => join(dist, name))],
    bundle: true,
    splitting: true,
    // Every entry then reaches these, so they and all that they import are one file.
    inject: ["api", "compile"].map((name) => join(dist, `${name}.js`)),
    chunkNames: "shared-[hash]",
    outdir: dist,
    external: EXTERNAL,
    allowOverwrite: true,
  });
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
    external: ["node:*"],
    allowOverwrite: true,
  });
}

/** Through the package's own entries it loads its packs as the page's bundler arranges. */
export function bundleElement() {
  const entries = ["fieldwright", "fieldwright/tools"];
  esbuild({
    entryPoints: ["web/src/element/index.ts"],
    outfile: "dist/element-for-bundlers.js",
    bundle: true,
    minify: true,
    target: "es2022",
    external: entries,
  });
  // A page without a bundler cannot resolve those names, and gets the entries with the wasm embedded.
  const script = readFileSync(join(dist, "element-for-bundlers.js"), "utf8");
  const standalone = script.replace(/from"fieldwright(\/tools)?"/g, 'from"./standalone.js"');
  writeFileSync(join(dist, "element.js"), standalone);
  copyFileSync(join(root, "web", "src", "element", "element.d.ts"), join(dist, "element.d.ts"));
}
