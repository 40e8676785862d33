import { Editor } from "../editor/editor.ts";
import { CATALOG } from "../editor/slots.ts";
import { isWorkbook, startOf, unpacked } from "../engine/documents.ts";
import { type InputOutline, isReference } from "../engine/outline.ts";
import type { Preview } from "../engine/preview.ts";
import type { Problem } from "../engine/problems.ts";
import type { Edit } from "../picture/picture.ts";
import type { Range } from "../source.ts";
import { byId } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import { fillFormats, showMappedFormat } from "../ui/selects.ts";
import { Tabs } from "../ui/tabs.ts";
import { acceptFiles, catchStrayDrops } from "../ui/transfer.ts";
import { toBase64 } from "../work/base64.ts";
import { formatLabel, formatOfFile } from "../work/formats.ts";
import { EXAMPLES } from "../work/gallery.ts";
import { documentAt, MAIN, type OpenedFile, type Slot, withDocument } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { WholeFile } from "./whole-file.ts";

/** Of a larger file only the start is kept. */
const MOST_WHOLE_BYTES = 512 * 1024;
const SAMPLE_BYTES = 100 * 1024;
const DEFAULT_INPUT: InputOutline = { slot: MAIN, name: "input", format: "json", by: "default" };

/** The JSON reader takes NDJSON too. */
const isAlike = (a: string, b: string) => a.replace("nd", "") === b.replace("nd", "");
const labelOf = ({ slot, name }: InputOutline) => (isReference(slot) ? `${name} (reference)` : name);

export class InputPane {
  readonly #workspace: Workspace;
  readonly #format = byId<HTMLSelectElement>("input-format");
  readonly #tabs = new Tabs(byId("input-tabs"), [], () => this.#showDocument());
  readonly #editor = new Editor(byId("input"), {
    label: "Input text",
    onEdit: (text, isWhole) => this.#edit(text, isWhole),
  });
  readonly #wholeFile: WholeFile;
  #inputs = [DEFAULT_INPUT];
  #preview: Preview = { problems: [] };
  /** The mapping that a document was opened or pasted beside, until either is edited. */
  #newBeside: string | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#wholeFile = new WholeFile(workspace);
    fillFormats(this.#format, CATALOG.inputs);
    this.#format.addEventListener("change", () => workspace.edit({ inputFormat: this.#format.value }));
    const open = (file: File) => this.#open(file).catch((error: Error) => notify(error.message));
    acceptFiles(byId("input-pane"), byId("open-input"), open);
    catchStrayDrops(open);
    byId("start").addEventListener("click", () => this.#start(true));
  }

  get wantsStart(): boolean {
    return this.#newBeside === this.#workspace.work.mapping;
  }

  showOtherWork(): void {
    this.#newBeside = undefined;
    this.#preview = { problems: [] };
    this.#setInputs([DEFAULT_INPUT]);
    this.#editor.forget();
  }

  showWork(): void {
    this.#format.value = this.#workspace.work.inputFormat;
    this.#wholeFile.showWork();
    this.#showDocument();
  }

  showPreview(preview: Preview): void {
    this.#preview = preview;
    this.#setInputs(preview.outline?.inputs ?? this.#inputs);
    this.#wholeFile.showPreview(preview);
    this.#showDocument();
    this.#showAdvice();
    const { mapping } = this.#workspace.work;
    const isBorrowed = !mapping.trim() || EXAMPLES.some(({ work }) => work.mapping === mapping);
    if (this.#offered && isBorrowed) this.#start(false);
  }

  reveal(problem: Problem): void {
    if (this.#inputs.length > 1) this.#tabs.select(labelOf(this.#inputOf(problem)));
    this.#editor.reveal(this.#rangeOf(problem));
  }

  get #offered(): Edit | undefined {
    const { start } = this.#preview;
    return start && "mapping" in start ? start : undefined;
  }

  get #shown(): InputOutline {
    return this.#inputs.find((input) => labelOf(input) === this.#tabs.selected) ?? this.#inputs[0];
  }

  #setInputs(inputs: InputOutline[]): void {
    const slotsOf = (all: InputOutline[]) => String(all.map(({ slot }) => slot));
    const hasTabs = slotsOf(inputs) !== MAIN;
    if (slotsOf(inputs) !== slotsOf(this.#inputs))
      this.#tabs.setPanels(hasTabs ? inputs.map((input) => [labelOf(input), byId("input")]) : []);
    this.#inputs = inputs;
  }

  #inputOf({ input }: Problem): InputOutline {
    return this.#inputs.find(({ slot, name }) => slot !== MAIN && name === input) ?? this.#inputs[0];
  }

  #rangeOf({ line = 1, column }: Problem): Range {
    return this.#editor.restOfLine(line, column);
  }

  #showDocument(): void {
    const { work } = this.#workspace;
    const { slot, format } = this.#shown;
    const { bytes, isWorkbook, isLarge } = work.files[slot] ?? {};
    const shown =
      bytes !== undefined || isWorkbook ? (this.#preview.shown?.[slot] ?? { reason: "" }) : undefined;
    const text = shown ? ("text" in shown ? shown.text : "") : documentAt(work, slot);
    this.#editor.show(slot, text);
    this.#editor.lock(Boolean(isWorkbook || (shown && "reason" in shown) || (isLarge && isReference(slot))));
    this.#editor.setFormat(isWorkbook ? "csv" : format);
    showMappedFormat(this.#format, format);
    const located = this.#preview.problems.filter(
      (problem) => problem.line && this.#inputOf(problem).slot === slot,
    );
    this.#editor.underline(isWorkbook ? [] : located.map((problem) => [this.#rangeOf(problem), problem]));
  }

  #showAdvice(): void {
    const { start, shown = {} } = this.#preview;
    const advice = this.#inputs.flatMap(({ slot, format, by }) => {
      const { name = "", isWorkbook, isLarge } = this.#workspace.work.files[slot] ?? {};
      const [own, read] = [formatOfFile(name), shown[slot]];
      if (own && !isAlike(own, format))
        return `${name} is read as ${formatLabel(format)}, as ${by === "choice" ? "chosen above" : "the mapping says"}.`;
      if (read && "reason" in read) return `${name} cannot be shown: ${read.reason}`;
      if (isWorkbook) return `The first rows of ${name}. A workbook cannot be edited here.`;
      return isLarge && isReference(slot) ? `The start of ${name}. All of it is used.` : [];
    });
    const refusal = start && "reason" in start ? `This input cannot be read: ${start.reason}` : undefined;
    const text = refusal ?? advice[0] ?? (start ? "The mapping does not fit this input." : "");
    byId("input-advice").textContent = text;
    byId("advice-bar").hidden = !text;
    byId("start").hidden = !this.#offered;
  }

  /** `isOwn` says that the mapping to be replaced is the user's. */
  #start(isOwn: boolean): void {
    const { work, name } = this.#workspace;
    const file = work.files[MAIN]?.name;
    const { mapping, message } = this.#offered as Edit;
    this.#newBeside = undefined;
    this.#workspace.replace({
      work: {
        ...work,
        mapping,
        only: "",
        inputFormat: "",
        outputFormat: "",
      },
      message: file ? `Opened ${file}. ${message}` : message,
      before: isOwn ? "starting again" : undefined,
    });
    if (EXAMPLES.some(({ title }) => name.startsWith(title))) this.#workspace.rename(file ?? "Untitled");
  }

  #handlesWith(slot: Slot, file: File | undefined) {
    const { [slot]: _earlier, ...others } = this.#workspace.handles;
    return file ? { ...others, [slot]: file } : others;
  }

  /** Text that takes the place of all there was is no longer the file's. */
  #edit(text: string, isWhole: boolean): void {
    const { work } = this.#workspace;
    const { slot } = this.#shown;
    const file = work.files[slot];
    if (isWhole) this.#workspace.handles = this.#handlesWith(slot, undefined);
    this.#newBeside = isWhole && slot === MAIN && text.trim().length > 2 ? work.mapping : undefined;
    this.#workspace.edit(
      withDocument(
        work,
        slot,
        text,
        file && !isWhole ? { ...file, bytes: undefined, isEdited: true } : undefined,
      ),
    );
  }

  async #open(chosen: File): Promise<void> {
    const { slot } = this.#shown;
    const file = await unpacked(chosen);
    const { bytes, cutShort } = await startOf(file, MOST_WHOLE_BYTES, SAMPLE_BYTES);
    const isLarge = file.size > MOST_WHOLE_BYTES;
    const opened: OpenedFile = { name: file.name, size: file.size, isLarge, isWorkbook: isWorkbook(bytes) };
    // ASCII is the same text in whatever encoding the mapping may come to name.
    const isAscii = bytes.every((byte) => byte > 0 && byte < 128 && byte !== 27);
    if (!isAscii && !(isLarge && opened.isWorkbook)) opened.bytes = toBase64(bytes);

    const { work } = this.#workspace;
    const typed = work.files[slot] && !work.files[slot].isEdited ? "" : documentAt(work, slot).trim();
    const isBorrowed = EXAMPLES.some((example) => example.work.input.trim() === typed);
    const own = formatOfFile(file.name);
    const inputFormat = slot === MAIN && own && !isAlike(own, work.inputFormat) ? "" : work.inputFormat;
    this.#newBeside = slot === MAIN ? work.mapping : undefined;
    this.#preview = { problems: [] };
    this.#workspace.replace({
      work: {
        ...withDocument(work, slot, isAscii ? new TextDecoder().decode(bytes) : "", opened),
        inputFormat,
      },
      message: `Opened ${cutShort ? "the start of " : ""}${file.name}.`,
      handles: this.#handlesWith(slot, isLarge ? file : undefined),
      before: typed && !isBorrowed ? file.name : undefined,
    });
  }
}
