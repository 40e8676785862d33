import { placeholder } from "@codemirror/view";
import { mappingCompletion } from "../editor/completion.ts";
import { Editor, tabKey } from "../editor/editor.ts";
import { expressionColors } from "../editor/expression-colors.ts";
import type { Sample } from "../editor/help.ts";
import { mappingHover } from "../editor/hover.ts";
import type { Preview } from "../engine/preview.ts";
import type { Problem, TextName } from "../engine/problems.ts";
import { byId } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import { Tabs } from "../ui/tabs.ts";
import { acceptFiles, readText } from "../ui/transfer.ts";
import type { Workspace } from "../work/workspace.ts";

const TABS = { mapping: "Mapping", tables: "Tables", variables: "Variables" } as const;
const TEXTS = Object.keys(TABS) as TextName[];
const MOST_FILE_BYTES = 16 * 1024 * 1024;

const PLACEHOLDERS = {
  mapping: "A mapping in YAML or JSON, or a Wizzie, StreamSets, GeoEvent or CDAP configuration",
  tables: "Lookup tables in YAML or JSON, such as\n\ncountries:\n  DE: Germany\n  FR: France",
  variables: "Values for the variables that the mapping declares, such as\n\nminimum: 10",
};

export class MappingPane {
  readonly #workspace: Workspace;
  readonly #tabs = new Tabs(
    byId("mapping-tabs"),
    TEXTS.map((text) => [TABS[text], byId(text)]),
  );
  readonly #editors: Record<TextName, Editor>;
  readonly #only = byId<HTMLInputElement>("only");
  readonly #convert = byId<HTMLButtonElement>("convert");
  #native: string | undefined;
  #isImported = false;

  constructor(workspace: Workspace, sample: Sample) {
    this.#workspace = workspace;
    const help = [mappingCompletion(sample), mappingHover(sample), expressionColors];
    const editorOf = (text: TextName) =>
      new Editor(byId(text), {
        label: `${TABS[text]} text`,
        onEdit: (edited) => workspace.edit({ [text]: edited }),
        extensions: [text === "mapping" ? help : [], tabKey, placeholder(PLACEHOLDERS[text])],
      });
    this.#editors = {
      mapping: editorOf("mapping"),
      tables: editorOf("tables"),
      variables: editorOf("variables"),
    };

    this.#only.addEventListener("input", () => workspace.edit({ only: this.#only.value }));
    this.#convert.addEventListener("click", () => this.#convertToNative());
    acceptFiles(byId("mapping-pane"), byId("open-mapping"), (file) =>
      this.#open(file).catch((error: Error) => notify(error.message)),
    );
  }

  showWork(): void {
    const { work } = this.#workspace;
    for (const text of TEXTS) this.#editors[text].setText(work[text]);
    this.#only.value = work.only;
  }

  showPreview({ problems, native, isImported = this.#isImported }: Preview): void {
    const { work } = this.#workspace;
    for (const text of TEXTS) {
      const own = problems.flatMap((problem) =>
        problem.place?.text === text ? [{ problem, place: problem.place }] : [],
      );
      this.#editors[text].setFormat(/^\s*<(?!<)/.test(work[text]) ? "xml" : "yaml");
      this.#editors[text].underline(own.map(({ problem, place }) => [place, problem]));
      const mistakes = own.filter(({ problem }) => problem.kind === "error").length;
      if (mistakes > 0) this.#tabs.setBadge(TABS[text], String(mistakes), "error");
      else this.#tabs.setBadge(TABS[text], text !== "mapping" && work[text].trim() ? "set" : "");
    }
    this.#native = native;
    this.#isImported = isImported;
    this.#convert.disabled = native === undefined;
    byId("import-bar").hidden = !isImported && !work.only;
  }

  reveal(place: NonNullable<Problem["place"]>): void {
    this.#tabs.select(TABS[place.text]);
    this.#editors[place.text].reveal(place);
  }

  /** The native mapping holds the tables that it needs, and just the chosen stages. */
  #convertToNative(): void {
    const { work, file } = this.#workspace;
    const converted = { ...work, mapping: this.#native ?? work.mapping, tables: "", only: "" };
    this.#workspace.replace(converted, "Converted to the native mapping.", file);
    this.reveal({ text: "mapping", start: 0, end: 0 });
  }

  async #open(file: File): Promise<void> {
    const text = TEXTS.find((each) => TABS[each] === this.#tabs.selected) as TextName;
    if (file.size > MOST_FILE_BYTES)
      throw new Error(`${file.name} is over 16 MiB. If it is data, open it as the input.`);
    const content = await readText(file);
    const work = { ...this.#workspace.work, [text]: content };
    this.#workspace.replace(work, `Opened ${file.name} as the ${text}.`, this.#workspace.file);
  }
}
