// What the trace says became of a record.
import type { TracedRecord } from "fieldwright";

export function isUnreadable({ steps }: TracedRecord): boolean {
  return steps[0]?.pointer === "/input";
}

/** A step's place in the mapping's own list, if it stands in a case of a branch. */
export function branchOf(pointer: string): string | undefined {
  return /^(\/steps\/\d+)\/\w+\/\d+\/steps\//.exec(pointer)?.[1];
}

/** Those that its trace shows: what a collecting step makes of several is shown with the first of them. */
export function writtenRecords({ fate, decidedAt, input, steps }: TracedRecord): string[] {
  if (fate !== "written") return [];
  const last = steps.at(-1);
  if (!last) return [input];
  const writing = steps.filter(({ visits }) => visits.some((visit) => visit.fate === "written"));
  if (decidedAt !== "/output" || writing.includes(last)) return writing.flatMap(({ records }) => records);
  const branch = branchOf(last.pointer);
  const ending = branch
    ? steps.findLast(({ pointer, records }) => pointer.startsWith(branch) && records.length > 0)
    : last;
  return ending?.records ?? [];
}
