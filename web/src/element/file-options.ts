// The form for how the sample is read: the few options of `input` that a file's owner knows the answer to.
import { catalog } from "fieldwright";
import { html, type TemplateResult } from "lit";
import { withoutKey, withValue } from "../mapping/edits.ts";
import type { InputOptions } from "../picture/picture.ts";

const QUESTIONS: Record<string, [label: string, hint: string]> = {
  sheet: ["Sheet", "its name, or its number from 1"],
  records: ["Records at", "such as /orders/order"],
  skipRows: ["Rows to skip at the top", ""],
  skipFooter: ["Rows to skip at the end", ""],
  delimiter: ["Delimiter", "found by itself if empty; \\t is a tab"],
  encoding: ["Encoding", "UTF-8 if empty"],
};
const COUNTS = ["sheet", "skipRows", "skipFooter"];
const ENCODINGS = ["windows-1252", "windows-1250", "windows-1251", "shift_jis", "gb18030", "euc-kr"];

const shown = (value: unknown) => String(value ?? "").replace("\t", "\\t");

export class FileOptions {
  readonly #section: Record<string, unknown>;
  readonly #names: string[];

  /** `section` is the mapping's `input` as JSON. */
  constructor(section: string, fileFormat = "json") {
    this.#section = JSON.parse(section) ?? {};
    const { inputs, sections } = catalog();
    const format = inputs.find(({ name }) => name === (this.#section.format ?? fileFormat));
    const options = [...(format?.options ?? []), ...(format?.name === "xlsx" ? [] : sections.input)];
    const isAsked = (key: string) =>
      options.some(({ name }) => name === key) && !Array.isArray(this.#section[key]);
    this.#names = Object.keys(QUESTIONS).filter(isAsked);
  }

  get fields(): TemplateResult {
    const field = (name: string) =>
      html`<label>${QUESTIONS[name][0]} <span class="detail">${QUESTIONS[name][1]}</span>
        <input name=${name} list="${name}s" .value=${shown(this.#section[name])} /></label>`;
    return html`${this.#names.map(field)}
      <datalist id="encodings">${ENCODINGS.map((name) => html`<option value=${name}></option>`)}</datalist>`;
  }

  /** Those that are filled in. */
  answers(form: FormData): InputOptions {
    const entries = this.#names.flatMap((name) => {
      const typed = String(form.get(name)).replace("\\t", "\t");
      return typed ? [[name, COUNTS.includes(name) && /^\d+$/.test(typed) ? Number(typed) : typed]] : [];
    });
    return Object.fromEntries(entries);
  }

  written(mapping: string, answers: InputOptions): string {
    const changed = this.#names.filter((name) => shown(answers[name]) !== shown(this.#section[name]));
    return changed.reduce((text, name) => {
      const answer = answers[name];
      if (answer === undefined) return withoutKey(text, ["input", name]);
      return withValue(text, ["input", name], typeof answer === "number" ? { json: `${answer}` } : answer);
    }, mapping);
  }
}
