// One record's way through the steps: each visit of the trace, with the record that came and what it gave.
import type { Diagnostic, TracedRecord, TracedVisit } from "fieldwright";
import type { StepInfo } from "../engine/preview.ts";

export interface Visit extends TracedVisit {
  incoming: string;
  outgoing: string[];
}

export interface Stop {
  /** Absent for the output. */
  step?: StepInfo;
  visits: Visit[];
  /** What a collecting step let go of in this record's name. */
  released: string[];
  diagnostic?: Diagnostic;
}

/** What a step gave for each item, in order. Several cases or releases may bring one item more than once. */
type Results = Map<string, string[]>;

/** Whether the two lie in different cases of one branch, so that no record goes from one to the other. */
function areApart(earlier: string, later: string): boolean {
  const [a, b] = [earlier.split("/"), later.split("/")];
  const at = a.findIndex((token, index) => token !== b[index]);
  return at > 0 && at % 4 === 0 && b[at] !== undefined;
}

export function journeyOf({ input, steps: traced }: TracedRecord, steps: StepInfo[]): Stop[] {
  const given: [pointer: string, results: Results][] = [["", new Map([["", [input]]])]];
  return traced.map(({ records, visits, diagnostic }, index): Stop => {
    const step: StepInfo | undefined = steps[index];
    const pointer = step?.pointer ?? "";
    const results: Results = new Map();
    const add = (item: number[], record: string) =>
      results.set(String(item), [...(results.get(String(item)) ?? []), record]);
    const left = [...records];
    const taken = new Map<string, number>();
    const followed = visits.map((visit): Visit => {
      const item = String(visit.item);
      const [, earlier] = given.findLast(([at, each]) => each.has(item) && !areApart(at, pointer)) ?? [];
      const count = taken.get(item) ?? 0;
      taken.set(item, count + 1);
      const incoming = earlier?.get(item)?.[count] ?? earlier?.get(item)?.at(-1) ?? "{}";
      const goesOn = ["passed", "skipped", "written"].includes(visit.fate);
      const outgoing = left.splice(0, visit.items ?? Number(goesOn));
      for (const [at, record] of outgoing.entries())
        add(visit.items === undefined ? visit.item : [...visit.item, at], record);
      return { ...visit, incoming, outgoing };
    });
    const released = visits.some(({ fate }) => fate === "held") ? left : [];
    for (const record of released) add([], record);
    given.push([pointer, results]);
    return { step, visits: followed, released, diagnostic };
  });
}
