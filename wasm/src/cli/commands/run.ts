// The commands `run` and `check`.
import { spillTo } from "../../bridge/host.ts";
import type { JobSettings } from "../../bridge/job.ts";
import type { Summary } from "../../types.ts";
import { type Invocation, namedValues, type Options, wholeNumber } from "../arguments.ts";
import { commandError, Exit } from "../exit.ts";
import { Destinations } from "../files/destinations.ts";
import { fileFeeds } from "../files/file-feed.ts";
import { STANDARD_STREAM, statInput, tryStatInput } from "../files/files.ts";
import { print } from "../files/output.ts";
import { stopOnSignals } from "../files/signals.ts";
import { spillFiles } from "../files/spill-files.ts";
import { jsonObject } from "../mapping/json-text.ts";
import { compileMappingFile, type MappingFile } from "../mapping/mapping-file.ts";
import { epochMilliseconds, variableValue } from "../mapping/values.ts";
import { printable } from "../reporting/printable.ts";
import { Progress } from "../reporting/progress.ts";
import { describeCounts } from "../reporting/report.ts";
import { Pass } from "../running/pass.ts";
import { keepThreads, startThreads, type ThreadUse } from "../running/thread-use.ts";

async function jobSettings({ plan }: MappingFile, options: Options, paths: string[]): Promise<JobSettings> {
  const given = namedValues("var", options.var);
  const declared = given.length > 0 ? JSON.parse(plan.describe("mapping")).variables : undefined;
  return {
    variables: jsonObject(given.map(([name, text]) => [name, variableValue(text, declared?.[name])])),
    // Read here, so that every thread has the same.
    now: options.now === undefined ? Date.now() : await epochMilliseconds(options.now),
    seed: options.seed === undefined ? undefined : wholeNumber("seed", options.seed),
    fileNames: paths.some((path) => path !== STANDARD_STREAM) ? paths : undefined,
    allErrors: options["all-errors"],
    skipBadFiles: options["skip-bad-files"],
  };
}

/** Also finds a missing file before any output is written, unless that is to be a reject. */
function totalBytes(paths: string[], options: Options): number | undefined {
  const stats = paths.map(options["skip-bad-files"] ? tryStatInput : statInput);
  const areFiles = stats.every((each) => each?.isFile() ?? true);
  return areFiles ? stats.reduce((sum, each) => sum + Number(each?.size ?? 0), 0) : undefined;
}

async function mapFiles(
  mapping: MappingFile,
  files: string[],
  options: Options,
  started: ThreadUse | undefined,
  writes: boolean,
): Promise<Summary> {
  stopOnSignals();
  spillTo(spillFiles);
  const { inputNames, outputNames, outputs } = mapping.plan.description;
  const { hasMainOutput } = mapping;
  const feeds = fileFeeds(inputNames, files, options, mapping.paths);
  const inputs = feeds.flatMap((feed) => feed.paths);
  const threads = keepThreads(started, mapping);
  const showsRecords = writes && hasMainOutput && options.output === undefined && process.stdout.isTTY;
  if (showsRecords && outputs.at(-1)?.encoding === undefined)
    throw commandError("a workbook cannot be shown on a terminal", "Name a file with -o.");
  const progress = new Progress(process.stderr.isTTY && !showsRecords, totalBytes(inputs, options));
  const pass = new Pass(mapping, feeds, await jobSettings(mapping, options, feeds[0].paths), progress);

  const products = writes ? { hasMainOutput, outputNames } : undefined;
  const destinations = await Destinations.open(products, options, [...mapping.paths, ...inputs]);
  const summary = await pass.run(destinations, threads).catch(async (error) => {
    throw await destinations.abandon(error);
  });
  await destinations.commit();
  for (const warning of summary.warnings) console.error(mapping.reporter.inMapping(warning));
  return summary;
}

export async function runCommand({ operands: [path, ...files], options }: Invocation): Promise<number> {
  const threads = await startThreads(files, options);
  const mapping = await compileMappingFile(path, options, files);
  const { counts } = await mapFiles(mapping, files, options, threads, true);
  if (process.stderr.isTTY || counts.rejected > 0) console.error(describeCounts(counts));
  return counts.rejected > 0 ? Exit.rejected : Exit.ok;
}

export async function checkCommand({ operands: [path, ...files], options }: Invocation): Promise<number> {
  const threads = await startThreads(files, options);
  const mapping = await compileMappingFile(path, options, files);
  const hasSample = files.length > 0 || options.input !== undefined;
  const summary = hasSample ? await mapFiles(mapping, files, options, threads, false) : undefined;
  const warnings = mapping.plan.description.warnings.length + (summary?.warnings.length ?? 0);
  const isTooDoubtful = options.strict && warnings > 0;
  const verdict = isTooDoubtful ? `${warnings} warning${warnings === 1 ? "" : "s"}` : "ok";
  await print(`${printable(path)}: ${summary ? describeCounts(summary.counts) : verdict}\n`);
  return isTooDoubtful || summary?.counts.rejected ? Exit.rejected : Exit.ok;
}
