import { allDrafts, type Draft, deleteDraft, readDraft, writeDraft } from "../work/drafts.ts";
import { BLANK } from "../work/gallery.ts";
import type { Workspace } from "../work/workspace.ts";
import { byId, element, fill } from "./dom.ts";

const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export function showSaving({ name, draft, isAtRisk }: Workspace): void {
  const state = isAtRisk ? "Not saved" : draft ? "Saved as" : "";
  fill(byId("saving"), state, !isAtRisk && draft && element("b", "", ` ${name}`));
  byId("saving").classList.toggle("at-risk", isAtRisk);
}

export function setUpDrafts(workspace: Workspace): void {
  const dialog = byId<HTMLDialogElement>("drafts-dialog");
  const button = (label: string, ariaLabel: string, onclick: () => void) =>
    element("button", { type: "button", ariaLabel, onclick }, label);

  function rowOf(draft: Draft): HTMLElement {
    const isOpen = draft.id === workspace.draft?.id;
    const name = element("input", { value: draft.name, ariaLabel: "Name of the draft" });
    name.addEventListener("change", () => {
      const stored = readDraft(draft.id);
      const renamed =
        stored && name.value.trim() ? writeDraft({ ...stored, name: name.value.trim() }) : undefined;
      name.value = renamed?.name ?? draft.name;
      if (isOpen) workspace.rename(name.value);
    });
    function remove(): void {
      if (!confirm(`Delete “${name.value}” for good?`)) return;
      deleteDraft(draft.id);
      if (isOpen) workspace.forgetDraft();
      show();
      byId("new-draft").focus();
    }
    return element(
      "li",
      { ariaCurrent: isOpen ? "true" : null },
      name,
      element("time", "note", WHEN.format(draft.savedAt || 0)),
      button("Open", `Open ${draft.name}`, () => workspace.openDraft(draft) && dialog.close()),
      button("Delete", `Delete ${draft.name}`, remove),
    );
  }

  function show(): void {
    workspace.save();
    const rows = allDrafts().map(rowOf);
    fill(
      byId("draft-list"),
      ...rows,
      rows.length === 0 && element("li", "empty", "Whatever you change is kept here."),
    );
  }

  byId("new-draft").addEventListener(
    "click",
    () => workspace.open(BLANK.work, "Untitled", BLANK.id) && dialog.close(),
  );
  byId("drafts").addEventListener("click", () => {
    show();
    dialog.showModal();
  });
}
