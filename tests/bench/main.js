import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { compile } from "fieldwright";
import { documentOf, tables as readTables, references } from "./data.js";
import { timeNatively } from "./native.js";
import { JOBS, race } from "./race.js";
import { JOB_HEADER, jobRows, markdownTable, svgChart } from "./render.js";
import { REPORTS } from "./reports.js";

const NAMES = [...JOBS.map(({ name }) => name), ...Object.keys(REPORTS)];
const USAGE = `Usage: npm run bench -- [NAME...] [OPTIONS]

Names (all by default): ${NAMES.join(", ")}

  --megabytes N    The size of each input; the reports scale with it (20)
  --rounds N       Timed rounds after the warm-up (7)
  --skip PEER      Leave out a peer, such as JSONata; may be repeated
  --against DIR    Race the build in another checkout too
  --no-native      Leave out the native build
  --chromium       Run the jobs in headless Chromium, not in Node
  --markdown FILE  Write the tables to FILE too
  --chart FILE     Write an SVG chart of the jobs
`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    megabytes: { type: "string", default: "20" },
    rounds: { type: "string", default: "7" },
    skip: { type: "string", multiple: true },
    against: { type: "string" },
    "no-native": { type: "boolean" },
    chromium: { type: "boolean" },
    markdown: { type: "string" },
    chart: { type: "string" },
    help: { type: "boolean" },
  },
});
const bytes = Number(options.megabytes) * 1e6;
const rounds = Number(options.rounds);
if (options.help || !(bytes > 0 && rounds >= 1) || positionals.some((name) => !NAMES.includes(name))) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 2);
}

const isChosen = (name) => positionals.length === 0 || positionals.includes(name);
const browser = options.chromium ? await (await import("./chromium.js")).openChromium() : undefined;
const tables = readTables();
const earlier = options.against && (await import(pathToFileURL(join(options.against, "dist", "node.js"))));

async function measure(job) {
  const settings = {
    bytes: (await job.document?.(bytes)) ?? documentOf(job.data, bytes),
    tables,
    references: references(),
    rounds,
  };
  const result = { job, bytes: settings.bytes.length };
  if (browser) return { ...result, times: await browser.race(job, settings) };
  const { times, output } = await race(job, {
    ...settings,
    compile,
    compileEarlier: earlier?.compile,
    skip: options.skip,
  });
  const runsNatively = !options["no-native"] && !job.call && !job.references;
  return { ...result, times, nativeMs: runsNatively ? timeNatively(job, settings, output) : undefined };
}

const sections = [];
function publish(section) {
  sections.push(section);
  console.log(`${section}\n`);
}

const runtime = browser ? `Chromium ${browser.version}` : `Node ${process.versions.node}`;
publish(`${runtime} on ${cpus()[0]?.model}; medians of ${rounds} rounds on ${options.megabytes} MB.`);

const results = [];
try {
  for (const job of JOBS.filter(({ name, nodeOnly }) => isChosen(name) && !(browser && nodeOnly))) {
    console.error(`Measuring ${job.name}`);
    results.push(await measure(job));
  }
} finally {
  await browser?.close();
}
if (results.length > 0) publish(markdownTable([JOB_HEADER, ...results.flatMap(jobRows)]));

for (const [name, report] of Object.entries(REPORTS)) {
  if (!browser && isChosen(name)) publish(markdownTable(await report({ bytes, rounds })));
}
if (options.markdown) writeFileSync(options.markdown, `${sections.join("\n\n")}\n`);
if (options.chart) writeFileSync(options.chart, svgChart(results));
// camaro's worker threads would keep the process alive.
process.exit();
