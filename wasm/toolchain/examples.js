// `npm run example -- NAME`: starts one of the programs in examples/.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "./build.js";
import { buildCppExample } from "./cmake.js";
import { ensureWrangler, runPackage } from "./packages.js";
import { announce, root, run, SetupError } from "./shell.js";

const COPIES_OF_ORDERS = 50_000;

/** @type {Record<string, (args: string[]) => void>} */
const examples = {
  browser(args) {
    build();
    runPackage("vite", ["examples/browser", ...args], { stdio: "inherit" });
  },
  worker(args) {
    build();
    run(ensureWrangler(), args.length > 0 ? args : ["dev"], {
      cwd: join(root, "examples", "worker"),
      stdio: "inherit",
    });
  },
  node() {
    build();
    const files = ["orders", "totals", "rejects"].map((name) => `build/${name}.ndjson`);
    const orders = readFileSync(join(root, "examples/node/orders.ndjson"), "utf8");
    writeFileSync(join(root, files[0]), orders.repeat(COPIES_OF_ORDERS));
    announce(`node examples/node/stream.js ${files.join(" ")}`);
    run(process.execPath, ["examples/node/stream.js", ...files], { stdio: "inherit" });
  },
  cpp() {
    run(buildCppExample(), [], { stdio: "inherit" });
  },
};

/** @param {string[]} args */
export function runExample([name, ...args]) {
  if (!Object.hasOwn(examples, name))
    throw new SetupError(`name an example: ${Object.keys(examples).join(", ")}`);
  examples[name](args);
}
