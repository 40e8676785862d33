import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  selectedCompletion,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Fields } from "../records/fields.ts";
import { shortened } from "../ui/dom.ts";
import { functionHelp, optionHelp, type Sample, verbHelp } from "./help.ts";
import { keysAt, type Place, placeOfTyping } from "./place.ts";
import { CATALOG, type Slot, slotAt, unusedKeys, variablesAt } from "./slots.ts";

const PATH_SO_FAR = /(?:[\p{L}\d_$@#.]|:(?=\p{L})|\[[*\d]*\]|`[^`\n]*`)*(?:`[^`\n]*)?$/u;
const WORD_SO_FAR = /[\p{L}\d_]*$/u;

const FUNCTIONS = CATALOG.functions.map((each) =>
  snippetCompletion(`${each.name}(${each.parameters.length > 0 ? "#{}" : ""})`, {
    label: each.name,
    type: "function",
    detail: `(${each.parameters.map(({ name, optional }) => name + (optional ? "?" : "")).join(", ")})`,
    info: () => functionHelp(each),
  }),
);

function keyCompletions(place: Place, slot: Slot & { type: "key" }, hasColon: boolean): Completion[] {
  const { options, verbs } = unusedKeys(place, slot);
  const key = (label: string) => ({ label, apply: place.isPlain && !hasColon ? `${label}: ` : label });
  return [
    ...verbs.map((each) => ({ ...key(each.verb), type: "keyword", boost: 1, info: () => verbHelp(each) })),
    ...options.map((each) => ({ ...key(each.name), type: "property", info: () => optionHelp(each) })),
  ];
}

/** `isWhole` says that the path will be all of an unquoted YAML value, where some characters need quotes. */
function fieldCompletions(fields: Fields, isWhole: boolean): Completion[] {
  const details = new Map<string, string>();
  for (const [path, json] of fields) {
    for (const { index } of path.matchAll(/`[^`]*`|[.[]/g)) {
      const parent = path.slice(0, index);
      if (path[index] !== "`" && !details.has(parent))
        details.set(parent, path[index] === "." ? "{…}" : "[…]");
    }
    details.set(path, shortened(json, 30));
  }
  return [...details].map(([label, detail]) => {
    const apply = isWhole && /^[`@#]|: | #/.test(label) ? JSON.stringify(label) : label;
    return { label, apply, detail, type: "variable", boost: 2 };
  });
}

function complete(context: CompletionContext, sample: Sample): CompletionResult | null {
  const { state, pos, explicit } = context;
  const text = state.doc.toString();
  const place = placeOfTyping(text, pos);
  const slot = place && slotAt(place);
  if (!place || !slot) return null;

  const written = text.slice(place.start + (place.isPlain ? 0 : 1), pos);
  const offer = (soFar: RegExp, options: (from: number) => Completion[], always = false) => {
    const from = pos - (soFar.exec(written)?.[0].length ?? 0);
    return from < pos || explicit || always ? { from, options: options(from) } : null;
  };
  const named = (labels: string[]) => () => labels.map((label) => ({ label, type: "constant" }));
  const tables = () => named([...new Set([...keysAt(place, ["tables"]), ...sample.suppliedTables()])])();

  if (slot.type === "key")
    return offer(WORD_SO_FAR, () => keyCompletions(place, slot, /^\w*"?\s*:/.test(text.slice(pos))));
  if (slot.type === "choice") return offer(WORD_SO_FAR, named(slot.choices), true);
  if (slot.type === "table") return offer(WORD_SO_FAR, tables, true);
  if (/\blookup\(\s*'[^']*$/.test(written)) return offer(/[^']*$/, tables, true);
  const isInText = written.replace(/`[^`]*`|'[^']*'/g, "").includes("'");
  // A new name in a key is the user's own, and Enter after a number must not complete it.
  const isNewName = place.isKey && !["rename", "remove"].includes(String(place.path[2]));
  if (isInText || (!explicit && (isNewName || /(?<![\p{L}\d_])\d[\d.]*$/u.test(written)))) return null;

  return offer(PATH_SO_FAR, (from) => {
    const fields = fieldCompletions(sample.fieldsBefore(slot.step), place.isPlain && from === place.start);
    if (slot.type === "path") return fields;
    const variables = variablesAt(place, slot.step).map((name) => ({ label: `$${name}`, type: "constant" }));
    const keywords = ["and", "or", "not", "in", "true", "false", "null"].map((label) => ({
      label,
      type: "keyword",
    }));
    return [...fields, ...variables, ...FUNCTIONS, ...keywords];
  });
}

/** After a name that is typed in full, Enter is meant as a new line. */
function closeIfTyped(view: EditorView): false {
  const { label, apply = label } = selectedCompletion(view.state) ?? {};
  const { head } = view.state.selection.main;
  if (typeof apply === "string" && view.state.sliceDoc(Math.max(0, head - apply.length), head) === apply)
    closeCompletion(view);
  return false;
}

export function mappingCompletion(sample: Sample): Extension {
  return [
    Prec.highest(keymap.of([{ key: "Enter", run: closeIfTyped }])),
    autocompletion({
      override: [(context) => complete(context, sample)],
      icons: false,
      optionClass: ({ type }) => `completes-${type}`,
    }),
  ];
}
