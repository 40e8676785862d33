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
import { basename, dirname, join, relative } from "node:path";
import { bundleCommand, bundleElement, bundleEntries, esbuild } from "./bundle.js";
import { buildWasm } from "./cmake.js";
import { ensurePackages, runPackage } from "./packages.js";
import { announce, root, SetupError } from "./shell.js";
import { arrangeWasm, splitWasm } from "./split.js";
import { keepCatchesApart } from "./webkit.js";

const dist = join(root, "dist");
const WASM_URL = /new URL\(.\w+\.wasm.[^)]*\)\.href/;

/**
 * @param {string} path
 * @param {string | Buffer} content
 */
function writeIfChanged(path, content) {
  if (!existsSync(path) || !readFileSync(path).equals(Buffer.from(content))) writeFileSync(path, content);
}

/**
 * @param {string} built The loader that Emscripten wrote.
 * @param {string} folder
 */
function packageGlue(built, folder) {
  // The loader never fetches the wasm, but a bundler that saw its URL there would ship the file regardless.
  const glue = readFileSync(built, "utf8");
  if (!WASM_URL.test(glue)) throw new SetupError(`Emscripten's loader no longer holds ${WASM_URL}`);
  esbuild({
    stdin: { contents: glue.replace(WASM_URL, '""') },
    minify: true,
    outfile: join(folder, "glue.js"),
  });
}

/**
 * @param {string} path
 * @param {Record<string, string>} files By the name to export each under.
 */
function embed(path, files) {
  const lines = Object.entries(files).map(
    ([name, file]) => `export const ${name} = "${readFileSync(file, "base64")}";\n`,
  );
  writeFileSync(path, lines.join(""));
}

/**
 * Makes a product of a linked module, unless it is current.
 * @param {string} built
 * @param {string} product
 * @param {(options: { keepNames: boolean }) => void} make
 */
function packageWasm(built, product, make) {
  const keepNames = process.env.FIELDWRIGHT_PROFILE === "1" || process.env.FIELDWRIGHT_DEV === "1";
  const stamp = join(root, "build", `${basename(built)}-packaged`);
  const flavour = `${built} ${keepNames}`;
  const sources = [relative(root, built), "wasm/toolchain"];
  if (isCurrent(product, stamp, sources) && readFileSync(stamp, "utf8") === flavour) return;
  announce(`Packaging ${basename(built)}`);
  mkdirSync(dirname(product), { recursive: true });
  make({ keepNames });
  packageGlue(built.replace(/wasm$/, "js"), dirname(product));
  writeFileSync(stamp, flavour);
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
  if (isCurrent(command, stamp, ["wasm/src", "tsconfig.json", "dist/glue.js", "wasm/toolchain/bundle.js"]))
    return;
  announce("Compiling TypeScript");
  runPackage("tsc", []);
  bundleCommand();
  bundleEntries();
  chmodSync(command, 0o755);
  writeFileSync(stamp, "");
}

function buildElement() {
  const stamp = join(root, "build", "element-built");
  if (!existsSync(join(root, "web", "src", "element", "index.ts"))) return;
  if (isCurrent(join(dist, "element.js"), stamp, ["web/src", "wasm/src", "wasm/toolchain/bundle.js"])) return;
  announce("Building the element");
  bundleElement();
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

/** All of dist/ that comes from C++. A development build leaves out the slim module, unless FIELDWRIGHT_SLIM=1. */
export function buildModules() {
  ensurePackages();
  const withSlim = process.env.FIELDWRIGHT_DEV !== "1" || process.env.FIELDWRIGHT_SLIM === "1";
  const folder = buildWasm(withSlim ? ["fieldwright_wasm", "slim_wasm"] : ["fieldwright_wasm"]);
  const files = { main: join(dist, "fieldwright.wasm"), importers: join(dist, "importers.wasm") };
  packageWasm(join(folder, "fieldwright.wasm"), files.importers, (options) => {
    splitWasm(folder, files, options);
    for (const file of Object.values(files)) keepCatchesApart(file);
    embed(join(dist, "wasm-base64.js"), files);
  });
  if (!withSlim) return;
  const slim = join(dist, "slim", "slim.wasm");
  packageWasm(join(folder, "slim.wasm"), slim, (options) => {
    arrangeWasm(join(folder, "slim.wasm"), slim, options);
    keepCatchesApart(slim);
    embed(join(dist, "slim", "slim-base64.js"), { main: slim });
  });
}

/** The rest, which needs the modules. */
export function buildScripts() {
  writeCatalog();
  compileTypeScript();
  buildElement();
  buildPlayground();
}

export function build() {
  buildModules();
  buildScripts();
}
