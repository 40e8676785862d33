import { Editor } from "../editor/editor.ts";
import { CATALOG } from "../editor/slots.ts";
import type { Outline } from "../engine/outline.ts";
import type { Preview } from "../engine/preview.ts";
import type { Problem } from "../engine/problems.ts";
import { sampleOf } from "../records/sample.ts";
import type { Range } from "../source.ts";
import { byId } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import { fillFormats, showMappedFormat } from "../ui/selects.ts";
import { Tabs } from "../ui/tabs.ts";
import { acceptFiles, catchStrayDrops, readText } from "../ui/transfer.ts";
import { formatOfFile } from "../work/formats.ts";
import { documentNamed, type Work } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { WholeFile } from "./whole-file.ts";

/** Of a larger file only the start is put in the editor. */
const MOST_WHOLE_BYTES = 512 * 1024;
/** The second is for files whose first record is larger than the first. */
const SAMPLE_BYTES = [100 * 1024, 4 * 1024 * 1024];

async function firstRecords(file: File, format: string, encoding?: string): Promise<string> {
  for (const bytes of SAMPLE_BYTES) {
    const head = await readText(file, encoding, bytes);
    const sample = bytes >= file.size ? head : sampleOf(head, format);
    if (sample !== undefined) return sample;
  }
  throw new Error(`No ${format.toUpperCase()} record ends within the first 4 MiB of ${file.name}.`);
}

export class InputPane {
  readonly #workspace: Workspace;
  readonly #format = byId<HTMLSelectElement>("input-format");
  readonly #tabs = new Tabs(byId("input-tabs"), [], () => this.#showDocument());
  readonly #editor = new Editor(byId("input"), {
    label: "Input text",
    onEdit: (text) => this.#workspace.edit(this.#withDocument(text)),
  });
  readonly #wholeFile: WholeFile;
  #outline: Outline | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#wholeFile = new WholeFile(workspace);
    fillFormats(this.#format, CATALOG.inputs);
    this.#format.addEventListener("change", () => workspace.edit({ inputFormat: this.#format.value }));
    const open = (file: File) => this.#open(file).catch((error: Error) => notify(error.message));
    acceptFiles(byId("input-pane"), byId("open-input"), open);
    catchStrayDrops(open);
  }

  showWork(): void {
    this.#format.value = this.#workspace.work.inputFormat;
    this.#wholeFile.showFile();
    this.#showDocument();
  }

  showPreview({ outline = this.#outline, problems, outcome }: Preview): void {
    const namesOf = (each?: Outline) => each?.inputs.map(({ name }) => name) ?? [];
    const names = namesOf(outline);
    if (String(names) !== String(namesOf(this.#outline)))
      this.#tabs.setPanels(names.map((name) => [name, byId("input")]));
    this.#outline = outline;
    this.#wholeFile.showPreview(names.length === 0 ? outcome : undefined);
    this.#showDocument();
    const located = problems.filter(
      (problem) => problem.line && this.#inputOf(problem) === this.#named?.name,
    );
    this.#editor.underline(located.map((problem) => [this.#rangeOf(problem), problem]));
  }

  reveal(problem: Problem): void {
    const name = this.#inputOf(problem);
    if (name !== undefined) this.#tabs.select(name);
    this.#editor.reveal(this.#rangeOf(problem));
  }

  /** The input whose tab is open, of a mapping that has several. */
  get #named(): Outline["inputs"][number] | undefined {
    return this.#outline?.inputs.find(({ name }) => name === this.#tabs.selected);
  }

  /** A line is in the first input unless the message names another. */
  #inputOf({ message }: Problem): string | undefined {
    const inputs = this.#outline?.inputs ?? [];
    return (inputs.find(({ name }) => message.includes(`(in input '${name}')`)) ?? inputs[0])?.name;
  }

  #rangeOf({ line = 1, column }: Problem): Range {
    return this.#editor.restOfLine(line, column);
  }

  #withDocument(text: string): Partial<Work> {
    const name = this.#named?.name;
    return name === undefined
      ? { input: text }
      : { inputs: { ...this.#workspace.work.inputs, [name]: text } };
  }

  #showDocument(): void {
    const { work } = this.#workspace;
    const format = this.#named?.format ?? this.#outline?.inputFormat ?? "json";
    this.#editor.setText(this.#named ? documentNamed(work, this.#named.name) : work.input);
    this.#editor.setFormat(format);
    showMappedFormat(this.#format, format);
  }

  /** As in the command, the file's extension gives the format unless the mapping does. */
  async #open(file: File): Promise<void> {
    const { namesInputFormat, encoding, inputFormat: current = "json" } = this.#outline ?? {};
    const ownFormat = namesInputFormat || this.#named ? undefined : formatOfFile(file.name);
    const inputFormat = ownFormat ?? this.#workspace.work.inputFormat;
    const isLarge = file.size > MOST_WHOLE_BYTES;
    const format = this.#named?.format ?? ownFormat ?? current;
    const text = await (isLarge ? firstRecords(file, format, encoding) : readText(file, encoding)).catch(
      (error: Error) => {
        const hint = " Set the mapping's input format and encoding, then open it again.";
        throw new Error(error.message + hint);
      },
    );
    const work = { ...this.#workspace.work, ...this.#withDocument(text), inputFormat };
    const message = `Opened ${isLarge ? "the start of " : ""}${file.name}.`;
    this.#workspace.replace(work, message, isLarge ? file : undefined);
  }
}
