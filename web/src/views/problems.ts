import type { Preview } from "../engine/preview.ts";
import type { Problem } from "../engine/problems.ts";
import { counted, element, refill, shortened } from "../ui/dom.ts";

export interface ProblemActions {
  onRevealInput(problem: Problem): void;
  onRevealPlace(place: NonNullable<Problem["place"]>): void;
  onTrace(record: number): void;
}

const LABELS = { error: "Error", warning: "Warning", reject: "Rejected", log: "Log" };
const ORDER = Object.keys(LABELS);

function problemRow(problem: Problem, canTrace: boolean, actions: ProblemActions): HTMLElement {
  const { kind, code, message, hint, record, line, place, source, others = [] } = problem;
  const link = (label: string, onclick: () => void) =>
    element("button", { type: "button", className: "link", onclick }, label);
  return element(
    "li",
    `problem ${kind}`,
    element("span", `tag ${kind}`, LABELS[kind]),
    element(
      "div",
      "",
      element("p", "reason", message, hint && element("span", "hint", hint)),
      ...others.map((other) => element("p", "reason", other)),
      source && element("pre", "", shortened(source)),
      element(
        "p",
        "links",
        line !== undefined && link(`Input line ${line}`, () => actions.onRevealInput(problem)),
        place && link(`Show in the ${place.text}`, () => actions.onRevealPlace(place)),
        record !== undefined && canTrace && link(`Steps of record ${record}`, () => actions.onTrace(record)),
        element("code", "", code),
      ),
    ),
  );
}

export function showProblems(
  panel: HTMLElement,
  { problems, outcome }: Preview,
  actions: ProblemActions,
): void {
  const sorted = problems.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  const rows = sorted.map((problem) => problemRow(problem, outcome !== undefined, actions));
  const unlisted = (outcome?.counts.rejected ?? 0) - problems.filter(({ kind }) => kind === "reject").length;
  refill(
    panel,
    rows.length > 0 ? element("ul", "", ...rows) : element("p", "empty", "No mistakes, rejects or warnings."),
    unlisted > 0 && element("p", "note", `And ${counted(unlisted, "more reject")}.`),
    outcome &&
      outcome.variables !== "{}" &&
      element("p", "note", "Final variables: ", element("code", "", shortened(outcome.variables, 2000))),
  );
}
