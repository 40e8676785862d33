// What the editors and the Steps view ask of the engine when they need it.
import type { InputDocument, TracedRecord } from "fieldwright";
import { inspect } from "fieldwright/tools";
import { itemsOf, jsonMembers } from "../mapping/parts.ts";
import { type Fields, fieldsOf } from "../records/fields.ts";
import { segmentsOf } from "../records/paths.ts";
import { compileJob, type Job, runOptions, STILL, using } from "./job.ts";
import { Probe } from "./probe.ts";

export type StepAddress = (string | number)[];

/** The steps that run before the one at `address`, which may lie in a case: `[2, "switch", 0, "steps", 1]`. */
function stepsBefore(steps: string[], [index, verb, place, , ...rest]: StepAddress): string[] {
  const earlier = steps.slice(0, index as number);
  if (rest.length === 0) return earlier;
  const chosen = itemsOf(jsonMembers(steps[index as number]).get(verb as string) ?? "")?.[place as number];
  const inner = itemsOf(jsonMembers(chosen?.text).get("steps") ?? "") ?? [];
  return [
    ...earlier,
    ...stepsBefore(
      inner.map(({ text }) => text),
      rest,
    ),
  ];
}

export async function fieldsAt(job: Job, native: string, address: StepAddress): Promise<Fields> {
  const { steps } = new Probe(job, native);
  const earlier = stepsBefore(steps, address);
  return fieldsOf(await new Probe(job, native, earlier).recordsBefore(earlier.length));
}

export async function parentFields(job: Job, native: string): Promise<Fields> {
  const records = await new Probe(job, native).records(0, [{ limit: 20 }, { select: { parent: "$parent" } }]);
  return new Map([...fieldsOf(records)].map(([path, json]) => [`$${path}`, json]));
}

/** The paths that `records` could name in a document, the likeliest first. */
export async function recordPaths(document: InputDocument, known?: string): Promise<string[]> {
  const { input } = await inspect(document, known ? { format: known } : undefined);
  const { format } = input;
  const likeliest = [input.records ?? []].flat() as string[];
  const root = format === "xml" ? `/${likeliest[0]?.split("/")[1] ?? "*"}` : "";
  const whole = new Probe(
    { mapping: "", input: document },
    JSON.stringify({ input: { format, records: root || "/" } }),
  );
  const lists = [...fieldsOf(await whole.recordsBefore(0)).keys()].flatMap((path) => {
    const segments = path.startsWith("$") ? [] : segmentsOf(path);
    const upTo = (end: number) =>
      segments.slice(0, end).map(({ name, indexes }) => `/${name}${indexes && !root ? "/*" : ""}`);
    return segments.flatMap(({ name, indexes }, at) =>
      indexes ? `${root}${upTo(at).join("")}/${name}` : [],
    );
  });
  return [...new Set([...likeliest, ...lists])];
}

/** The next record after `record` of which some part had that fate, from the start again if need be. */
export function nextWithFate(
  job: Job,
  record: number,
  fate: "filtered" | "rejected",
): Promise<number | undefined> {
  const has = (traced: TracedRecord) =>
    traced.fate === fate || traced.steps.some(({ visits }) => visits.some((visit) => visit.fate === fate));
  return using(compileJob(job), (mapper) => {
    const options = { ...STILL, ...runOptions(job), limit: Number.POSITIVE_INFINITY };
    const found = mapper.trace(job.input, options).filter(has);
    return (found.find((traced) => traced.record > record) ?? found[0])?.record;
  });
}
