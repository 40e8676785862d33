// The commands `types` and `test`.
import { printJson } from "../source/print.ts";
import type { Invocation, Options } from "./arguments.ts";
import { CommandError, Exit } from "./exit.ts";
import { jsonObject } from "./json-text.ts";
import { compileMappingFile } from "./mapping-file.ts";
import { print } from "./output.ts";
import { printable } from "./printable.ts";
import { reported } from "./report.ts";
import { printTypes } from "./typescript.ts";

export async function typesCommand({ operands: [path], options }: Invocation): Promise<number> {
  // Here -o is for the type, and says nothing of the records' format.
  const { plan, paths } = await compileMappingFile(path, { ...options, output: undefined }, []);
  const { outputs, outputNames } = plan.description;
  const main = outputs.length > outputNames.length ? plan.describe("outputSchema") : undefined;
  const named = outputNames.map((name, index): [string, string] => [
    name,
    plan.describe("outputSchema", index),
  ]);
  const text = options.json
    ? printJson(main ?? jsonObject(named))
    : printTypes(
        main && JSON.parse(main),
        named.map(([name, json]) => [name, JSON.parse(json)]),
      );
  return print(text, options.output, paths);
}

interface TestResult {
  name: string;
  passed: boolean;
  differences: { path: string; message: string }[];
}

/** Prints the result of each test. */
async function testMapping(path: string, options: Options): Promise<TestResult[]> {
  const { plan, reporter } = await compileMappingFile(path, options, []);
  let results: TestResult[];
  try {
    results = JSON.parse(plan.describe("test"));
  } catch (error) {
    throw reported(error, (diagnostic) => reporter.inMapping(diagnostic));
  }
  const lines = results.flatMap(({ name, passed, differences }) => [
    `${passed ? "ok  " : "FAIL"} ${path}: ${name}`,
    ...differences.map((each) => `     ${each.path ? `${each.path}: ` : ""}${each.message}`),
  ]);
  if (results.length === 0) lines.push(`     ${path}: no tests`);
  await print(`${lines.map(printable).join("\n")}\n`);
  return results;
}

export async function testCommand({ operands, options }: Invocation): Promise<number> {
  const results: TestResult[] = [];
  let broken = 0;
  for (const path of operands) {
    try {
      results.push(...(await testMapping(path, options)));
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      console.error(error.message);
      broken++;
    }
  }
  const failed = results.filter(({ passed }) => !passed).length;
  await print(
    `${results.length - failed} passed, ${failed} failed${broken ? `, ${broken} not compiled` : ""}\n`,
  );
  if (broken > 0) return Exit.failed;
  return failed > 0 ? Exit.rejected : Exit.ok;
}
