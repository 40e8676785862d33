// Joins the work, the engine and the four panes.

import { Previewer } from "./engine/previewer.ts";
import type { Problem } from "./engine/problems.ts";
import { InputPane } from "./panes/input-pane.ts";
import { InspectorPane } from "./panes/inspector-pane.ts";
import { MappingPane } from "./panes/mapping-pane.ts";
import { OutputPane } from "./panes/output-pane.ts";
import { fieldsBefore } from "./records/fields.ts";
import { setUpSharing, setUpSnippets } from "./ui/dialogs.ts";
import { byId } from "./ui/dom.ts";
import { notify } from "./ui/notice.ts";
import { fillGallery } from "./ui/selects.ts";
import { addSplitters } from "./ui/splitters.ts";
import { setUpTheme } from "./ui/theme.ts";
import { EXAMPLES } from "./work/gallery.ts";
import { objectIn } from "./work/options.ts";
import { fromFragment } from "./work/share-link.ts";
import { savedWork } from "./work/storage.ts";
import { Workspace } from "./work/workspace.ts";

const main = document.querySelector("main") as HTMLElement;
const gallery = byId<HTMLSelectElement>("gallery");

const previewer = new Previewer({
  onPreview(preview) {
    for (const pane of [input, mapping, output, inspector]) pane.showPreview(preview);
    main.setAttribute("aria-busy", "false");
  },
  onSlow: () => output.showBusy(),
});

function rerun(): void {
  main.setAttribute("aria-busy", "true");
  previewer.request({ work: workspace.work, traced: inspector.picker.traced, wantsTable: output.showsTable });
}

const workspace: Workspace = new Workspace({
  onReplace() {
    for (const pane of [input, mapping, output]) pane.showWork();
    inspector.picker.record = 1;
  },
  onChange() {
    const { work } = workspace;
    const isShown = (example: typeof work) =>
      example.mapping === work.mapping && example.input === work.input;
    gallery.value = EXAMPLES.find((example) => isShown(example.work))?.id ?? "";
    rerun();
  },
});

function suppliedTables(): string[] {
  try {
    return Object.keys(objectIn(workspace.work, "tables") ?? {});
  } catch {
    return [];
  }
}

function reveal(problem: Problem): void {
  if (problem.place) mapping.reveal(problem.place);
  else if (problem.line) input.reveal(problem);
}

const input = new InputPane(workspace);
const mapping = new MappingPane(workspace, {
  fieldsBefore: (step) => fieldsBefore(inspector.outcome?.trace ?? [], step),
  suppliedTables,
});
const output = new OutputPane(workspace, { onViewChange: rerun, onReveal: reveal });
const inspector: InspectorPane = new InspectorPane({
  onTraceChange: rerun,
  onRevealInput: (problem) => input.reveal(problem),
  onRevealPlace: (place) => mapping.reveal(place),
});

async function openLink(): Promise<boolean> {
  try {
    const work = await fromFragment(location.hash);
    if (work) workspace.open(work);
    return work !== undefined;
  } catch (error) {
    notify(`This link cannot be opened: ${(error as Error).message}.`);
    return false;
  }
}

setUpTheme(byId("theme"));
addSplitters(main);
fillGallery(gallery, ({ work, title }) => workspace.replace(work, `Opened “${title}”.`));
setUpSharing(() => workspace.work);
setUpSnippets(() => workspace.work);
addEventListener("hashchange", openLink);
if (!(await openLink())) workspace.open(savedWork() ?? EXAMPLES[0].work);
