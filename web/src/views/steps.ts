// One record after each step, with what the step did to it.
import type { Diagnostic, TracedRecord } from "fieldwright";
import type { Outcome, StepInfo } from "../engine/preview.ts";
import { diffRecords, type FieldChange, originOf } from "../records/diff.ts";
import { collects, type Fate, fateOf } from "../records/fate.ts";
import { isUnreadable } from "../records/fields.ts";
import { typeOfJson } from "../records/leaves.ts";
import type { Range } from "../source.ts";
import { type Child, counted, element, refill, shortened } from "../ui/dom.ts";

export interface StepsOptions {
  changesOnly: boolean;
  onReveal(range: Range): void;
}

const MOST_RECORDS = 10;
const MOST_FIELDS = 40;
const UNCHANGED: Record<string, string | undefined> = { filter: "Kept", require: "Passed" };
const MARKS = { same: "", added: "+", changed: "~", removed: "−" };

function fieldRow({ change, path, json, was }: FieldChange): HTMLElement {
  return element(
    "div",
    `field ${change}`,
    element(
      "span",
      change === "same" ? "mark" : { className: "mark", role: "img", ariaLabel: change },
      MARKS[change],
    ),
    element("span", "path", ...path.split(/(?=[.[])/).flatMap((part) => [element("wbr", ""), part])),
    element(
      "span",
      "value",
      was !== undefined && element("del", "", shortened(was)),
      was !== undefined && " → ",
      element("span", typeOfJson(json), shortened(json)),
    ),
  );
}

/** `items` beyond the first `most` are drawn when asked for. */
function capped<T>(
  className: string,
  items: T[],
  most: number,
  noun: string,
  draw: (item: T, index: number) => HTMLElement,
) {
  function drawn(start: number, end: number): HTMLElement[] {
    const some = items.slice(start, end).map((item, index) => draw(item, start + index));
    if (end >= items.length) return some;
    const onclick = ({ target }: Event) => (target as Element).replaceWith(...drawn(end, end + 25 * most));
    const label = `Show ${counted(items.length - end, `more ${noun}`)}`;
    return [...some, element("button", { type: "button", className: "link more", onclick }, label)];
  }
  return element("div", className, ...drawn(0, most));
}

/** In a long record the changes come first, so that they are never among the fields held back. */
function fieldList(fields: FieldChange[], changesOnly: boolean): HTMLElement {
  const changes = fields.filter(({ change }) => change !== "same");
  const same = changesOnly ? [] : fields.filter(({ change }) => change === "same");
  const shown = fields.length > MOST_FIELDS || changesOnly ? [...changes, ...same] : fields;
  return capped("fields", shown, MOST_FIELDS, "field", fieldRow);
}

function tally(fields: FieldChange[]): Child[] {
  return (["added", "changed", "removed"] as const).map((kind) => {
    const count = fields.filter(({ change }) => change === kind).length;
    return count > 0 && element("span", `tag ${kind}`, `${count} ${kind}`);
  });
}

function card(className: string, heading: Child[], tags: Child[], ...body: Child[]): HTMLElement {
  const header = element("div", "step-header", ...heading, element("span", "tags", ...tags));
  return element("li", `step ${className}`, header, ...body);
}

function headingOf(index: number, { verb, name, detail, range }: StepInfo, options: StepsOptions): Child[] {
  const title = `${index + 1}. ${verb}`;
  const onclick = () => range && options.onReveal(range);
  return [
    range
      ? element("button", { type: "button", className: "link", title: "Show in the mapping", onclick }, title)
      : element("b", "", title),
    name && element("span", "name", name),
    detail && element("code", { title: detail }, detail),
  ];
}

function rejection(heading: Child[], { message, hint }: Diagnostic, source?: string): HTMLElement {
  const reason = element("p", "reason", message, hint && element("span", "hint", hint));
  const tag = element("span", "tag rejected", "Rejected here");
  return card("rejected", heading, [tag], reason, source && element("pre", "", shortened(source, 2000)));
}

function ending(heading: Child[], { end }: Fate, verb: string): HTMLElement {
  if (end === "filtered") return card(end, heading, [element("span", "tag filtered", "Filtered here")]);
  const whole = verb === "nest" ? "the tree" : "its group";
  const note = element("p", "note", `It joined ${whole}, which is shown with the first record in it.`);
  return card(end, heading, [element("span", "tag", "Merged here")], note);
}

function stepCard(
  heading: Child[],
  verb: string,
  incoming: string[],
  outgoing: string[],
  changesOnly: boolean,
): HTMLElement {
  const diffAt = (index: number) => diffRecords(originOf(incoming, outgoing, index), outgoing[index]);
  const isSame =
    outgoing.length === incoming.length && outgoing.every((each, index) => each === incoming[index]);
  if (isSame) return card("quiet", heading, [element("span", "tag", UNCHANGED[verb] ?? "No change")]);
  if (outgoing.length === 1 && incoming.length === 1) {
    const fields = diffAt(0);
    return card("", heading, tally(fields), fieldList(fields, changesOnly));
  }
  const lost = incoming.length - outgoing.length;
  const tags = [
    lost > 0 && verb === "filter" && element("span", "tag filtered", `${lost} filtered`),
    element("span", "tag", counted(outgoing.length, "record")),
  ];
  const records = capped("records", outgoing, MOST_RECORDS, "record", (_, index) =>
    element(
      "div",
      "",
      element("p", "note", `${index + 1} of ${outgoing.length}`),
      fieldList(diffAt(index), changesOnly),
    ),
  );
  return card("", heading, tags, records);
}

function cardsOf(
  traced: TracedRecord,
  { steps, counts, trace }: Outcome,
  options: StepsOptions,
): HTMLElement[] {
  const inputHeading = [element("b", "", "Input")];
  if (isUnreadable(traced))
    return [rejection(inputHeading, traced.steps[0].diagnostic as Diagnostic, traced.input)];

  const input = options.changesOnly ? undefined : fieldList(diffRecords(traced.input, traced.input), false);
  const cards = [card("", inputHeading, [], input)];
  const fate = fateOf(traced, steps);
  const lastTraced = trace.at(-1)?.record ?? 0;
  let incoming = [traced.input];
  for (const [index, { records, diagnostic }] of traced.steps.entries()) {
    const step = steps[index];
    const heading = step ? headingOf(index, step, options) : [element("b", "", "Output")];
    if (diagnostic) return [...cards, rejection(heading, diagnostic)];
    if (index === fate.step) return [...cards, ending(heading, fate, step.verb)];
    const made = stepCard(heading, step.verb, incoming, records, options.changesOnly);
    if (collects(step) && lastTraced < counts.read) {
      made.append(
        element("p", "note", `This view takes in only the first ${lastTraced} records; the output has all.`),
      );
    }
    cards.push(made);
    incoming = records;
  }
  const written = incoming.length === 1 ? "Written" : `${counted(incoming.length, "record")} written`;
  return [...cards, card("written", [element("b", "", "Output")], [element("span", "tag written", written)])];
}

export function showSteps(list: HTMLElement, outcome: Outcome, record: number, options: StepsOptions): void {
  const traced = outcome.trace.find((each) => each.record === record);
  refill(
    list,
    ...(traced ? cardsOf(traced, outcome, options) : [element("li", "empty", "The input has no records.")]),
  );
}
