import { parseArgs } from "node:util";
import { spellingHint } from "../options.ts";
import { commandError } from "./exit.ts";

export const USAGE = `Usage:
  fieldwright run MAPPING [INPUT...]   Map files, or standard input, to standard output
  fieldwright check MAPPING [SAMPLE]   Report the mistakes in a mapping, and try it on a sample
  fieldwright import CONFIG            Print another system's configuration as a native mapping
  fieldwright playground               Serve the playground on this computer

MAPPING is JSON, YAML, or a Wizzie, StreamSets, GeoEvent or CDAP configuration. INPUT - is standard input.

Options:
  -o, --output FILE      Write to FILE, which is replaced only when the run is complete
      --from FORMAT      json, ndjson, xml or csv (else the mapping's, else the input's extension)
      --to FORMAT        ndjson, json, xml, csv, text or source (else the mapping's, else FILE's extension)
      --input NAME=FILE  The file for one of the mapping's inputs
      --table NAME=FILE  A lookup table: a JSON object, or CSV with a header and the key first
      --var NAME=VALUE   A value for a declared variable
      --rejects FILE     Write each bad record to FILE as a line of JSON, with its source text
      --now TIME         What now() gives: epoch milliseconds or an ISO time
      --seed N           Make uuid() and random() repeatable
      --only NAME        The stream, service or stage of a configuration to run
      --limit NAME=N     Set depth, recordBytes, heldBytes, work or entityBytes
      --json             import: print JSON, not YAML
      --port N           playground: the port to listen on
  -h, --help             Print this
  -v, --version          Print the version

Exit status: 0 all records mapped, 1 some rejected, 2 the run could not be done.
`;

const OPTIONS = {
  output: { type: "string", short: "o" },
  from: { type: "string" },
  to: { type: "string" },
  input: { type: "string", multiple: true },
  table: { type: "string", multiple: true },
  var: { type: "string", multiple: true },
  rejects: { type: "string" },
  now: { type: "string" },
  seed: { type: "string" },
  only: { type: "string", multiple: true },
  limit: { type: "string", multiple: true },
  json: { type: "boolean" },
  port: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

export type Options = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>["values"];

const COMPILING = ["table", "only", "limit"];
const RUNNING = [...COMPILING, "from", "to", "input", "var", "rejects", "now", "seed"];

const COMMANDS = {
  run: { first: "MAPPING", most: Number.POSITIVE_INFINITY, options: [...RUNNING, "output"] },
  check: { first: "MAPPING", most: Number.POSITIVE_INFINITY, options: RUNNING },
  import: { first: "CONFIG", most: 1, options: [...COMPILING, "json", "output"] },
  playground: { first: undefined, most: 0, options: ["port"] },
};

export interface Invocation {
  command: keyof typeof COMMANDS | "help" | "version";
  operands: string[];
  options: Options;
}

const SEE_HELP = "See fieldwright --help.";

/** Not strict, so that the messages are ours and an unknown option gets a spelling hint. */
function parse(args: string[]): { options: Options; words: string[] } {
  const { values, positionals, tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(OPTIONS, name)) {
      const known = Object.keys(OPTIONS).map((each) => `--${each}`);
      throw commandError(`unknown option ${rawName}`, spellingHint(rawName, known));
    }
    const takesValue = OPTIONS[name as keyof Options].type === "string";
    const hasValue = value !== undefined && (inlineValue || !value.startsWith("--"));
    if (takesValue !== hasValue) {
      throw commandError(`${rawName} ${takesValue ? "needs a" : "takes no"} value`, SEE_HELP);
    }
  }
  return { options: values as Options, words: positionals };
}

export function parseInvocation(args: string[]): Invocation {
  const { options, words } = parse(args);
  const [name, ...operands] = words;
  if (options.help || name === "help") return { command: "help", operands, options };
  if (options.version) return { command: "version", operands, options };
  if (name === undefined) throw commandError(`name a command\n\n${USAGE.trimEnd()}`);
  if (!Object.hasOwn(COMMANDS, name)) {
    throw commandError(`unknown command '${name}'`, spellingHint(name, Object.keys(COMMANDS)));
  }
  const command = name as keyof typeof COMMANDS;
  const { first, most, options: allowed } = COMMANDS[command];
  if (first && operands.length === 0) throw commandError(`${command} needs a ${first} file`, SEE_HELP);
  if (operands.length > most) throw commandError(`unexpected argument '${operands[most]}'`, SEE_HELP);
  const stray = Object.keys(options).find((option) => !allowed.includes(option));
  if (stray) throw commandError(`--${stray} is not an option of ${command}`, SEE_HELP);
  checkFormat("from", options.from, ["json", "ndjson", "xml", "csv"]);
  checkFormat("to", options.to, ["ndjson", "json", "xml", "csv", "text", "source"]);
  return { command, operands, options };
}

/** The core would place this mistake in the mapping's file. */
function checkFormat(option: string, format: string | undefined, formats: string[]): void {
  if (format === undefined || formats.includes(format)) return;
  throw commandError(`--${option} takes one of ${formats.join(", ")}, not '${format}'`);
}

/** Splits each `NAME=VALUE` of a repeatable option. */
export function namedValues(option: string, values: string[] = []): [string, string][] {
  return values.map((text) => {
    const equals = text.indexOf("=");
    if (equals < 1)
      throw commandError(`--${option} needs a name and '=' before its value: '${text}'`, SEE_HELP);
    return [text.slice(0, equals), text.slice(equals + 1)];
  });
}

export function wholeNumber(option: string, text: string): number {
  if (/^-?\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw commandError(`--${option} takes a whole number, not '${text}'`);
}

/** A JSON object of values that are JSON text already. */
export function jsonObject(members: [string, string][]): string {
  return `{${members.map(([key, json]) => `${JSON.stringify(key)}:${json}`).join(",")}}`;
}
