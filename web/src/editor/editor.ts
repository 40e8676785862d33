import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, diagnosticCount, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Problem } from "../engine/problems.ts";
import type { Range } from "../source.ts";
import { languageOf } from "./languages.ts";
import { outputColors } from "./output-colors.ts";

export interface EditorOptions {
  label: string;
  /** Hears of the user's edits only. Without it the editor is read-only. */
  onEdit?: (text: string) => void;
  extensions?: Extension;
}

/** Tab accepts a completion or indents. Escape and then Tab leaves the editor. */
export const tabKey = keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]);

const fromProgram = Annotation.define<boolean>();

export class Editor {
  readonly #view: EditorView;
  readonly #language = new Compartment();
  readonly #isEditable: boolean;
  #format = "";
  #text = "";

  constructor(parent: HTMLElement, { label, onEdit, extensions = [] }: EditorOptions) {
    this.#isEditable = onEdit !== undefined;
    const editing = [
      history(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      keymap.of([...closeBracketsKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (!docChanged || transactions.some((each) => each.annotation(fromProgram))) return;
        this.#text = state.doc.toString();
        onEdit?.(this.#text);
      }),
    ];
    this.#view = new EditorView({
      parent,
      extensions: [
        extensions,
        onEdit ? editing : EditorState.readOnly.of(true),
        lineNumbers(),
        search({ top: true }),
        syntaxHighlighting(classHighlighter),
        keymap.of([...defaultKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": label }),
        this.#language.of([]),
      ],
    });
  }

  setText(text: string): void {
    if (text === this.#text) return;
    const { state, scrollDOM } = this.#view;
    const { scrollTop } = scrollDOM;
    this.#text = text;
    this.#view.dispatch({
      changes: { from: 0, to: state.doc.length, insert: text },
      selection: { anchor: 0 },
      annotations: [fromProgram.of(true), isolateHistory.of("full")],
    });
    // New output is the old with a change, and the user is watching some part of it.
    if (scrollTop > 0) scrollDOM.scrollTop = this.#isEditable ? 0 : scrollTop;
  }

  setFormat(format: string): void {
    if (format === this.#format) return;
    this.#format = format;
    const language = this.#isEditable ? languageOf(format) : outputColors(format);
    this.#view.dispatch({ effects: this.#language.reconfigure(language) });
  }

  /** From a line and a column in code points, both from 1, to the end of that line. */
  restOfLine(line: number, column = 1): Range {
    const { doc } = this.#view.state;
    const { from, to, text } = doc.line(Math.min(line, doc.lines));
    const before = [...text.slice(0, 2 * column)].slice(0, column - 1).join("");
    return { start: from + before.length, end: to };
  }

  underline(marks: [Range, Problem][]): void {
    const { state } = this.#view;
    if (marks.length === 0 && diagnosticCount(state) === 0) return;
    const diagnostics = new Map<string, Diagnostic>();
    for (const [range, { kind, code, message, hint, record }] of marks) {
      // Many records may fail in one place, and the first speaks for them.
      const key = `${range.start} ${range.end} ${kind === "reject" ? code : message}`;
      const headline = record ? `Record ${record}: ${message}` : message;
      if (diagnostics.has(key)) continue;
      diagnostics.set(key, {
        ...this.#within(range),
        severity: kind === "error" ? "error" : "warning",
        message: hint ? `${headline}\n${hint}` : headline,
      });
    }
    this.#view.dispatch(setDiagnostics(state, [...diagnostics.values()]));
  }

  reveal(range: Range): void {
    const { from, to } = this.#within(range);
    this.#view.dispatch({
      selection: { anchor: to, head: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.#view.focus();
  }

  /** A range from the last good run may be past the end by now. */
  #within({ start, end }: Range): { from: number; to: number } {
    const { length } = this.#view.state.doc;
    return { from: Math.min(start, length), to: Math.min(end, length) };
  }
}
