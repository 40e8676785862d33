// What a program downloads: the wasm, and the script as a bundler minifies it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const sizeOf = (bytes) => ({ size: bytes.length, gzipped: gzipSync(bytes, { level: 9 }).length });

/** `project` is a folder from which "fieldwright" resolves. Each part has its `size`, and that `gzipped`. */
export function loadedSizes(project) {
  const file = (name) =>
    sizeOf(readFileSync(createRequire(join(project, "a.js")).resolve(`fieldwright/${name}`)));
  const script = (entry, conditions) => {
    const stdin = {
      contents: `export { compile, init, MappingError } from "${entry}";`,
      resolveDir: project,
    };
    const options = { bundle: true, minify: true, format: "esm", external: ["*.wasm"], write: false };
    return sizeOf(buildSync({ stdin, conditions, ...options }).outputFiles[0].contents);
  };
  return {
    main: { wasm: file("fieldwright.wasm"), script: script("fieldwright", ["webpack"]) },
    slim: { wasm: file("slim.wasm"), script: script("fieldwright/slim", ["webpack"]) },
    worker: {
      wasm: file("fieldwright.wasm"),
      second: file("importers.wasm"),
      script: script("fieldwright", ["workerd"]),
    },
  };
}
