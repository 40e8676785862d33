import type { TracedRecord } from "fieldwright";
import type { StepInfo } from "../engine/preview.ts";

export interface Fate {
  /** A merged record lives on in one that is shown with an earlier record. */
  end: "written" | "filtered" | "rejected" | "merged";
  /** The index of the step where it ends, unless it is written. */
  step?: number;
}

export function collects(step: StepInfo | undefined): boolean {
  return step?.verb === "group" || step?.verb === "nest";
}

export function fateOf(record: TracedRecord, steps: StepInfo[]): Fate {
  const rejected = record.steps.findIndex(({ diagnostic }) => diagnostic);
  if (rejected >= 0) return { end: "rejected", step: rejected };
  const step = record.steps.findIndex(({ records }) => records.length === 0);
  if (step < 0) return { end: "written" };
  return { end: collects(steps[step]) ? "merged" : "filtered", step };
}
