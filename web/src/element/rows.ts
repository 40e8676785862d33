// The rows of the two trees, and which of them are shown.
import { html, nothing, type TemplateResult } from "lit";
import { classMap } from "lit/directives/class-map.js";
import type { Source, Target } from "../picture/picture.ts";
import { shownValue } from "../records/leaves.ts";
import type { Field } from "../records/tree.ts";
import { shortened } from "../ui/dom.ts";
import { ICONS } from "./icons.ts";

export type Side = "source" | "target";

export interface RowState {
  isSelected: boolean;
  isPartner: boolean;
  isFolded: boolean;
  /** The one row of its tree that Tab stops at. */
  isStop: boolean;
}

const USE_TAGS: Partial<Record<Source["use"], string>> = {
  consulted: "condition",
  unused: "unused",
  absent: "not in sample",
  made: "from a step",
};

export function isLacking({ isRequired, filled, hasChildren, isList }: Target): boolean {
  return isRequired && filled === "no" && (!hasChildren || isList);
}

export function typeLabel({ isList, hasChildren, type }: Source | Target): string {
  if (isList) return type && type !== "object" && !hasChildren ? `list of ${type}` : "list";
  return type === "object" ? "" : type;
}

/** The fields that pass `test`, with those above them. */
export function matching<F extends Field>(fields: F[], test: (field: F) => boolean): F[] {
  const kept = new Set<string | undefined>();
  for (const field of fields.toReversed())
    if (kept.has(field.key) || test(field)) kept.add(field.key).add(field.parent);
  return fields.filter(({ key }) => kept.has(key));
}

export function unfolded<F extends Field>(fields: F[], folded: Set<string>): F[] {
  const hidden = new Set<string | undefined>();
  return fields.filter(({ key, parent = "" }) => {
    if (folded.has(parent) || hidden.has(parent)) hidden.add(key);
    return !hidden.has(key);
  });
}

const tag = (kind: string, text: string | false | undefined) =>
  text ? html`<span class="tag ${kind}">${text}</span>` : nothing;

function row(
  field: Source | Target,
  state: RowState,
  classes: Record<string, boolean>,
  content: TemplateResult,
) {
  return html`<div
    role="treeitem"
    class=${classMap({ row: true, partner: state.isPartner, ...classes })}
    data-key=${field.key}
    tabindex=${state.isStop ? 0 : -1}
    aria-level=${field.depth + 1}
    aria-selected=${state.isSelected}
    aria-expanded=${field.hasChildren ? !state.isFolded : nothing}
  >
    <span class="label" .style=${`--depth: ${field.depth}`} title=${field.path}>
      <span class="fold">${field.hasChildren ? ICONS.down : nothing}</span>
      <span class="name">${field.key === "$" ? "the whole record" : field.name}</span>
      <span class="type">${typeLabel(field)}</span>
    </span>
    ${content}
  </div>`;
}

export function sourceRow(source: Source, state: RowState): TemplateResult {
  const { use, sample, reach } = source;
  const content = html`<span class="sample">${sample && shortened(shownValue(sample), 60)}</span>
    ${tag(use, (!source.hasChildren || use === "absent") && USE_TAGS[use])}
    <span class=${reach === undefined ? "port idle" : "port"}></span>`;
  return row(source, state, { [use]: true }, content);
}

function fillingOf({ filled, expression, item, step, hasChildren, isList }: Target): string {
  if (filled === "kept") return "unchanged";
  if (filled === "no") return hasChildren && !isList ? "" : "Choose…";
  if (item) return `each of ${expression}`;
  return expression ?? (step === undefined ? "by a step" : `by step ${step + 1}`);
}

export function targetRow(
  target: Target,
  state: RowState,
  isEditable: boolean,
  isDoubtful: boolean,
): TemplateResult {
  const { filled, mistake, isUnwritten, expression } = target;
  const filling = isEditable || filled !== "no" ? fillingOf(target) : "";
  const kind = filled === "no" || filled === "kept" || expression === undefined ? "words" : "code";
  const text = html`<span class=${kind}>${shortened(filling, 120)}</span>`;
  const choice =
    isEditable && filling
      ? html`<button type="button" class="choice" tabindex="-1" aria-haspopup="dialog" title=${filling}>
          ${text}${ICONS.down}
        </button>`
      : html`<span class="choice" title=${filling}>${text}</span>`;
  const content = html`${tag("lacking", isLacking(target) && "required")}
    ${tag("doubtful", isDoubtful && "check")} ${tag("lacking", mistake && "mistake")}
    ${tag("", isUnwritten && "not written")} ${choice}`;
  const classes = { lacking: isLacking(target) || Boolean(mistake), doubtful: isDoubtful };
  return row(target, state, classes, content);
}
