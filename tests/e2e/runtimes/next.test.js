import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { ensureLargePackage } from "../../../wasm/toolchain/packages.js";
import { execute } from "../support/project.js";
import { startServer } from "../support/server.js";

const RUNTIMES = ["nodejs", "edge"];

/** The schema needs the second module. */
const route = (runtime) => `
import { compile } from "fieldwright";
export const runtime = "${runtime}";
export async function POST(request) {
  const mapper = await compile({
    input: { format: "csv", schema: { required: ["price"] } },
    steps: [{ select: { cents: "number(price) * 100" } }],
  });
  return new Response(request.body.pipeThrough(mapper.stream()));
}`;

test.each(["--turbopack", "--webpack"])(
  "a Next.js build with %s maps in both its runtimes",
  async (bundler) => {
    const installed = ensureLargePackage("next", "16.5.3", { react: "19", "react-dom": "19" });
    // Inside that folder, as Turbopack follows no link out of a project.
    const site = mkdtempSync(join(installed, "site-"));
    onTestFinished(() => rmSync(site, { recursive: true }));
    cpSync(join(inject("project"), "node_modules"), join(site, "node_modules"), { recursive: true });
    const files = [
      ["next.config.js", `module.exports = { turbopack: { root: ${JSON.stringify(installed)} } };`],
      ...RUNTIMES.map((runtime) => [`app/${runtime}/route.js`, route(runtime)]),
    ];
    for (const [name, text] of files) {
      mkdirSync(dirname(join(site, name)), { recursive: true });
      writeFileSync(join(site, name), text);
    }

    const next = join(installed, "node_modules/.bin/next");
    process.env.NEXT_TELEMETRY_DISABLED = "1";
    await execute(next, ["build", bundler], site);
    const url = await startServer(next, ["start", "--hostname", "127.0.0.1", "--port", "0"], site);

    for (const runtime of RUNTIMES) {
      const response = await fetch(new URL(runtime, url), { method: "POST", body: "price\n19.99\n" });
      expect([runtime, await response.json()]).toEqual([runtime, { cents: 1999 }]);
    }
  },
);
