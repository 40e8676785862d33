import type { Preview } from "../engine/preview.ts";
import { toFragment } from "../work/share-link.ts";
import { SNIPPETS } from "../work/snippets.ts";
import type { Work } from "../work/work.ts";
import { byId, counted } from "./dom.ts";
import { Tabs } from "./tabs.ts";
import { copyOnClick } from "./transfer.ts";

/** Chat and mail programs begin to cut links at about this length. */
const LONG_LINK = 8000;

export function setUpSharing(work: () => Work): void {
  const field = byId<HTMLInputElement>("share-link");
  field.addEventListener("focus", () => field.select());
  copyOnClick(byId("copy-link"), () => field.value);
  byId("share").addEventListener("click", async () => {
    field.value = new URL(await toFragment(work()), location.href).href;
    const size = counted(field.value.length, "character");
    const warning = `This link has ${size}, and some programs will cut it. A shorter input makes a shorter link.`;
    byId("share-warning").textContent = field.value.length > LONG_LINK ? warning : "";
    byId<HTMLDialogElement>("share-dialog").showModal();
  });
}

export function setUpSnippets(work: () => Work, currentPreview: () => Promise<Preview>): void {
  let preview: Preview;
  const snippet = byId("snippet");
  const copy = byId<HTMLButtonElement>("copy-code");
  const names = Object.keys(SNIPPETS) as (keyof typeof SNIPPETS)[];
  const tabs = new Tabs(
    byId("code-tabs"),
    names.map((name) => [name, snippet]),
    show,
  );

  function show(): void {
    try {
      snippet.textContent = SNIPPETS[tabs.selected](work(), preview);
      copy.disabled = false;
    } catch (error) {
      snippet.textContent = `Mend this first: ${(error as Error).message}`;
      copy.disabled = true;
    }
  }

  snippet.tabIndex = 0;
  copyOnClick(copy, () => snippet.textContent);
  byId("code").addEventListener("click", async () => {
    preview = await currentPreview();
    show();
    byId<HTMLDialogElement>("code-dialog").showModal();
  });
}
