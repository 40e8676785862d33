// One run of the work, with all that the page shows of it. It runs in the worker.
import {
  type Counts,
  compile,
  type Diagnostic,
  type Lineage,
  type Mapper,
  type TracedRecord,
} from "fieldwright";
import { MappingSource, printYaml, type Range, toJson } from "../source.ts";
import { compileOptions, objectIn } from "../work/options.ts";
import { documentNamed, isObject, type Work } from "../work/work.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { diagnosticsOf, mistakeIn, type Problem, runProblem } from "./problems.ts";

export interface PreviewRequest {
  work: Work;
  /** The first and last records to trace, from 1. */
  traced: [number, number];
  wantsTable: boolean;
}

export interface StepInfo {
  verb: string;
  name?: string;
  /** The step's condition, or its argument if that is one expression or path. */
  detail?: string;
  range?: Range;
}

export interface Outcome {
  text: string;
  format: string;
  counts: Counts;
  status?: string;
  /** The final values of the declared variables, as JSON. */
  variables: string;
  /** Of the run alone, without compiling and tracing. */
  ms: number;
  steps: StepInfo[];
  trace: TracedRecord[];
  lineage: Lineage;
  /** Where each of `lineage.fields` is written in the mapping. */
  fieldRanges: (Range | undefined)[];
  /** The first output records as JSON, and how many there are, before the output's format is applied. */
  table?: { records: string[]; count: number };
}

export interface Preview {
  problems: Problem[];
  /** Absent if the mapping does not parse. */
  outline?: Outline;
  isImported?: boolean;
  /** An imported configuration as a native mapping, in YAML. */
  native?: string;
  /** Absent if there is a mistake, or the run failed. */
  outcome?: Outcome;
}

const MOST_LISTED = 200;
const MOST_ROWS = 200;

/** So that `now()`, `uuid()` and `random()` agree between the views, and hold still during typing. */
const STILL = { now: Date.now(), seed: Date.now() };

/** A native mapping that compiles has no other keys. */
const NATIVE_KEYS = /^(\$schema|version|description|inputs?|tables|definitions|variables|steps|output)$/;

function looksImported(source: MappingSource, value: unknown): boolean {
  if (source.syntax === "xml" || Array.isArray(value)) return true;
  if (!isObject(value) || "steps" in value) return false;
  return source.syntax === "json" && Object.keys(value).some((key) => !NATIVE_KEYS.test(key));
}

function stepsOf(mapper: Mapper, rangeOf: (pointer: string) => Range | undefined, trace: TracedRecord[]) {
  const steps = (mapper.mapping.steps ?? []) as Record<string, unknown>[];
  return steps.map(({ name, when, ...rest }, index): StepInfo => {
    const [verb, argument] = Object.entries(rest)[0];
    const details = [typeof argument === "string" ? argument : [], when === undefined ? [] : `when ${when}`];
    // The trace points into an imported configuration, where the native step's own pointer would not.
    const pointer = trace.find((record) => record.steps[index]?.records.length)?.steps[index].pointer;
    const range = rangeOf(pointer ?? `/steps/${index}`);
    return { verb, name: name as string | undefined, detail: details.flat().join(" · "), range };
  });
}

class PreviewRun {
  readonly #request: PreviewRequest;
  readonly #source: MappingSource;
  readonly #preview: Preview = { problems: [] };
  readonly #mappers: Mapper[] = [];
  #variables: Record<string, unknown> | undefined;

  constructor(request: PreviewRequest) {
    this.#request = request;
    this.#source = new MappingSource(request.work.mapping);
  }

  async result(): Promise<Preview> {
    try {
      const mapper = await this.#compile();
      if (mapper) this.#preview.outcome = await this.#run(mapper);
    } catch (error) {
      const failures = diagnosticsOf(error).map((each) => this.#failure(each));
      this.#preview.problems.unshift(...failures);
    } finally {
      for (const mapper of this.#mappers) mapper.dispose();
    }
    return this.#preview;
  }

  /** The mapper that is disposed with this run. */
  async #mapperOf(work: Work): Promise<Mapper> {
    const mapper = await compile(this.#source.toMapping(), compileOptions(work));
    this.#mappers.push(mapper);
    return mapper;
  }

  async #compile(): Promise<Mapper | undefined> {
    const { work } = this.#request;
    const preview = this.#preview;
    for (const side of ["tables", "variables"] as const) {
      try {
        objectIn(work, side);
      } catch (error) {
        const source = new MappingSource(work[side]);
        preview.problems.push(...diagnosticsOf(error).map((each) => mistakeIn(side, source, each)));
      }
    }
    try {
      const value = this.#source.toValue() ?? null;
      preview.outline = outlineOf(work, value);
      preview.isImported = looksImported(this.#source, value);
      if (preview.problems.length > 0) return undefined;

      const mapper = await this.#mapperOf(work);
      preview.outline = outlineOf(work, mapper.mapping);
      preview.isImported = !isObject(value) || Object.keys(value).some((key) => !NATIVE_KEYS.test(key));
      if (preview.isImported) preview.native = printYaml(toJson(mapper.mapping));
      preview.problems.push(...mapper.warnings.map((each) => this.#mistake(each)));
      this.#variables = objectIn(work, "variables");
      return mapper;
    } catch (error) {
      preview.problems.push(...diagnosticsOf(error).map((each) => this.#mistake(each)));
      return undefined;
    }
  }

  /** The core points at a supplied table as if it were the mapping's. */
  #mistake(diagnostic: Diagnostic): Problem {
    const { work } = this.#request;
    const [, pointer, table] = /^\/tables(\/([^/]+).*)/.exec(diagnostic.pointer ?? "") ?? [];
    const isSupplied = table !== undefined && Object.hasOwn(objectIn(work, "tables") ?? {}, table);
    if (!isSupplied) return mistakeIn("mapping", this.#source, diagnostic);
    return mistakeIn("tables", new MappingSource(work.tables), { ...diagnostic, pointer });
  }

  #failure(diagnostic: Diagnostic): Problem {
    if (diagnostic.code !== "unknown_variable") return runProblem("error", this.#source, diagnostic);
    const source = new MappingSource(this.#request.work.variables);
    const name = Object.keys(this.#variables ?? {}).find((each) => diagnostic.message.includes(`'${each}'`));
    return mistakeIn("variables", source, { ...diagnostic, pointer: `/${name ?? ""}` });
  }

  async #run(mapper: Mapper): Promise<Outcome> {
    const { work, traced, wantsTable } = this.#request;
    const { problems, outline } = this.#preview as Required<Preview>;
    const source = this.#source;
    const named = outline.inputs.map(({ name }) => [name, documentNamed(work, name)]);
    const input = named.length > 0 ? Object.fromEntries(named) : work.input;
    const options = { ...STILL, variables: this.#variables };

    const listed = { rejects: 0, logs: 0 };
    const started = performance.now();
    const result = mapper.run(input, {
      ...options,
      onReject(reject) {
        if (++listed.rejects > MOST_LISTED) return;
        problems.push({ ...runProblem("reject", source, reject.diagnostic), source: reject.source });
      },
      onLog({ kind, text, record }) {
        if (++listed.logs <= MOST_LISTED) problems.push({ kind: "log", code: kind, message: text, record });
      },
    });
    const { text, counts, status } = result;
    const ms = performance.now() - started;
    problems.push(...result.warnings.map((each) => runProblem("warning", source, each)));

    const trace = mapper.trace(input, { ...options, limit: traced[1] }).slice(traced[0] - 1);
    const rangeOf = (pointer?: string) =>
      source.locate({ severity: "warning", code: "", message: "", pointer });
    const outcome: Outcome = {
      text,
      format: outline.outputFormat === "source" ? outline.inputFormat : outline.outputFormat,
      counts,
      status,
      variables: toJson(result.variables),
      ms,
      steps: stepsOf(mapper, rangeOf, trace),
      trace,
      lineage: mapper.lineage,
      fieldRanges: mapper.lineage.fields.map(({ pointer }) => rangeOf(pointer)),
    };
    if (wantsTable) {
      // As NDJSON text the numbers keep their digits, which `records` would round.
      const asLines = await this.#mapperOf({ ...work, outputFormat: "ndjson" });
      const lines = asLines.run(input, { ...options, onReject() {} });
      const count = lines.counts.written;
      outcome.table = { records: lines.text.split("\n", Math.min(count, MOST_ROWS)), count };
    }
    return outcome;
  }
}

export function preview(request: PreviewRequest): Promise<Preview> {
  return new PreviewRun(request).result();
}
