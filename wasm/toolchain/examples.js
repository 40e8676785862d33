// `npm run example -- NAME`: starts one of the programs in examples/.
import { join } from "node:path";
import { build } from "./build.js";
import { buildCppExample } from "./cmake.js";
import { ensureWrangler, runPackage } from "./packages.js";
import { announce, root, run, SetupError } from "./shell.js";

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
    const outputs = ["build/orders.ndjson", "build/rejects.ndjson"];
    run(process.execPath, ["examples/node/stream.js", "examples/node/orders.ndjson", ...outputs], {
      stdio: "inherit",
    });
    announce(`Wrote ${outputs.join(" and ")}`);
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
