// The bar that maps a large file whole, in a worker of its own so that the preview goes on.
import type { FileReply, FileRequest } from "../engine/file.worker.ts";
import type { Outcome } from "../engine/preview.ts";
import { byId, counted } from "../ui/dom.ts";
import { offerDownload } from "../ui/transfer.ts";
import { extensionOf } from "../work/formats.ts";
import type { Workspace } from "../work/workspace.ts";

const inMegabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

export class WholeFile {
  readonly #workspace: Workspace;
  readonly #status = byId("file-status");
  readonly #progress = byId<HTMLProgressElement>("file-progress");
  readonly #start = byId<HTMLButtonElement>("file-map");
  readonly #cancel = byId("file-cancel");
  readonly #output = byId<HTMLAnchorElement>("file-output");
  readonly #rejects = byId<HTMLAnchorElement>("file-rejects");
  #file: File | undefined;
  #outputFormat = "";
  #worker: Worker | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#start.addEventListener("click", () => this.#map(this.#file as File));
    this.#cancel.addEventListener("click", () => this.#show("Cancelled. Nothing was saved."));
  }

  showFile(): void {
    const { file } = this.#workspace;
    if (file === this.#file) return;
    this.#file = file;
    byId("file-bar").hidden = !file;
    this.#show(file ? `Previewing the start of ${file.name} (${inMegabytes(file.size)})` : "");
  }

  /** Without an outcome, the file cannot be streamed through the mapping as it stands. */
  showPreview(outcome: Outcome | undefined): void {
    this.#start.disabled = !outcome;
    this.#outputFormat = outcome?.format ?? "";
  }

  /** Ends any run and withdraws its files; `worker` is the next run's. */
  #show(status: string, worker?: Worker): void {
    const hadFocus = document.activeElement === (worker ? this.#start : this.#cancel);
    this.#worker?.terminate();
    this.#worker = worker;
    this.#status.textContent = status;
    this.#start.hidden = Boolean(worker);
    this.#cancel.hidden = !worker;
    this.#progress.hidden = !worker;
    this.#progress.value = 0;
    for (const link of [this.#output, this.#rejects]) offerDownload(link, "", undefined);
    if (hadFocus) (worker ? this.#cancel : this.#start).focus();
  }

  #map(file: File): void {
    const worker = new Worker(new URL("../engine/file.worker.ts", import.meta.url), { type: "module" });
    const stem = file.name.replace(/\.[^.]*$/, "");
    const outputName = `${stem}.mapped.${extensionOf(this.#outputFormat)}`;
    const started = performance.now();
    const fail = (message: string) => this.#show(`Nothing was saved. ${message}`);
    this.#show(`Mapping ${file.name}`, worker);

    worker.onerror = ({ message = "The engine did not load." }) => fail(message);
    worker.onmessage = ({ data }: MessageEvent<FileReply>) => {
      if (data.type === "progress") {
        this.#progress.value = data.bytes / file.size;
      } else if (data.type === "failed") {
        fail(data.message);
      } else {
        const { read, written, rejected } = data.counts;
        const seconds = ((performance.now() - started) / 1000).toFixed(1);
        const [wrote, refused] = [written, rejected].map((count) => count.toLocaleString("en"));
        this.#show(
          `Mapped ${counted(read, "record")} in ${seconds} s: ${wrote} written, ${refused} rejected`,
        );
        offerDownload(this.#output, outputName, data.output);
        offerDownload(this.#rejects, `${stem}.rejects.ndjson`, rejected > 0 ? data.rejects : undefined);
        this.#output.click();
      }
    };
    worker.postMessage({ work: this.#workspace.work, file } satisfies FileRequest);
  }
}
