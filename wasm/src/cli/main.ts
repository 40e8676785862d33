#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { MappingError } from "../errors.ts";
import { load } from "../loader.ts";
import { nodePlatform } from "../node-platform.ts";
import { printJson, printYaml } from "../source/print.ts";
import { type Invocation, parseInvocation, USAGE } from "./arguments.ts";
import { ClosedPipe, CommandError, Exit } from "./exit.ts";
import { compileMappingFile } from "./mapping-file.ts";
import { Output } from "./output.ts";
import { checkCommand, runCommand } from "./run.ts";

async function print(text: string, path?: string, protect: string[] = []): Promise<number> {
  const output = await Output.open(path, protect);
  await output.write(text);
  await output.commit();
  return Exit.ok;
}

function version(): string {
  return JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version;
}

async function importCommand({ operands: [config], options }: Invocation): Promise<number> {
  const { plan, paths } = await compileMappingFile(config, options);
  const json = plan.describe("describeMapping");
  return print(options.json ? printJson(json) : printYaml(json), options.output, paths);
}

async function main(args: string[]): Promise<number> {
  await load(nodePlatform);
  const invocation = parseInvocation(args);
  switch (invocation.command) {
    case "help":
      return print(USAGE);
    case "version":
      return print(`${version()}\n`);
    case "run":
      return runCommand(invocation);
    case "check":
      return checkCommand(invocation);
    case "import":
      return importCommand(invocation);
    case "playground":
      return (await import("./playground.ts")).playgroundCommand(invocation);
  }
}

function reportFailure(error: unknown): number {
  if (error instanceof ClosedPipe) return Exit.ok;
  if (error instanceof CommandError) console.error(error.message);
  else console.error(error instanceof MappingError ? `error: ${error.message}` : error);
  return Exit.failed;
}

// With nowhere to report to, the run goes on and its exit status tells.
process.stderr.on("error", () => {});
process.exitCode = await main(process.argv.slice(2)).catch(reportFailure);
