import { createHash } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { createRequire } from "node:module";
import { pipeline } from "node:stream/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { expectSameAsNative } from "./support/corpus.js";
import { startWorker } from "./support/workerd.js";

const MB = 1_000_000;

test("the corpus gives the native bytes in workerd", async () => {
  const { url, stop } = await startWorker("tests/e2e/fixtures/corpus-workerd.js");
  onTestFinished(stop);
  expectSameAsNative(await (await fetch(url)).json());
});

test("the inline entry, which workerd may not compile, says what to do there", async () => {
  const { url, stop } = await startWorker("tests/e2e/fixtures/inline-workerd.js");
  onTestFinished(stop);
  const { inline, imported } = await (await fetch(url)).json();
  expect(inline).toMatch(/wasm_forbidden.*import fieldwright\/fieldwright\.wasm .* to init/s);
  expect(imported).toBe('{"b":1}\n');
});

describe("examples/worker", () => {
  let worker;
  beforeAll(async () => {
    worker = await startWorker("tests/e2e/fixtures/measured-worker.js");
  });
  afterAll(() => worker?.stop());

  const post = (path, headers, body) => fetch(new URL(path, worker.url), { method: "POST", headers, body });

  test("normalises a real webhook of each kind", async () => {
    for (const { name, examples } of createRequire(import.meta.url)("@octokit/webhooks-examples")) {
      const [payload] = examples;
      const response = await post("/github", { "x-github-event": name }, JSON.stringify(payload));
      expect(await response.json()).toMatchObject({
        event: name,
        action: payload.action ?? null,
        repository: payload.repository?.full_name ?? null,
        actor: payload.sender?.login ?? null,
        ...(name === "issues" && { title: payload.issue.title, url: payload.issue.html_url }),
      });
    }
  });

  test.each([
    ["broken JSON", "/github", { "x-github-event": "push" }, '{"a":', 400, "invalid_json"],
    ["a webhook without its header", "/github", {}, "{}", 422, "X-GitHub-Event"],
    [
      "XML that is cut short",
      "/convert",
      { "content-type": "text/xml" },
      "<a><b><c>1</c></b><b>",
      400,
      "invalid_xml",
    ],
    ["a ragged CSV row", "/convert", { "content-type": "text/csv" }, "a,b\n1,2\n3\n", 400, "invalid_csv"],
    [
      "XML nested too deep",
      "/convert",
      { "content-type": "text/xml" },
      `${"<a>".repeat(999)}${"</a>".repeat(999)}`,
      413,
      "limit_depth",
    ],
    ["XML without a body", "/convert", { "content-type": "application/xml" }, undefined, 400, "invalid_xml"],
    ["another content type", "/convert", { "content-type": "image/png" }, "", 415, "text/csv"],
    ["another path", "/other", {}, "", 404, "/convert"],
  ])("answers %s with a fitting status", async (_name, path, headers, body, status, word) => {
    const response = await post(path, headers, body);
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(word)]);
  });

  test("runs an uploaded YAML mapping on an uploaded file, and reports its bad rows", async () => {
    const upload = (mapping) => {
      const form = new FormData();
      form.set("mapping", mapping);
      form.set("file", new Blob(["qty\n2\nmany\n"]));
      return post("/import", {}, form);
    };
    const response = await upload("input: { format: csv }\nsteps:\n  - set: { qty: number(qty) }");
    expect(await response.json()).toMatchObject({
      records: [{ qty: 2 }],
      rejects: [{ source: "many", diagnostics: [{ code: "bad_number" }] }],
    });
    expect([(await upload("steps: [")).status, (await post("/import", {}, "")).status]).toEqual([400, 400]);
  });

  test("a fault after the response has begun is its last line", async () => {
    const rows = 20_000;
    const response = await post(
      "/convert",
      { "content-type": "text/csv" },
      `a,b\n${"1,2\n".repeat(rows)}3\n`,
    );
    const lines = (await response.text()).trimEnd().split("\n");
    expect(lines).toHaveLength(rows + 1);
    expect(JSON.parse(lines.at(-1)).diagnostics[0]).toMatchObject({ code: "invalid_csv", record: rows + 1 });
  });

  const FORMATS = {
    csv: { head: "id,note\n", row: (id, note) => `${id},${note}\n`, tail: "" },
    xml: {
      head: "<rows>",
      row: (id, note) => `<row><id>${id}</id><note>${note}</note></row>`,
      tail: "</rows>",
    },
  };

  /** Sends at least `bytes` while reading the response, and checks every byte that comes back. */
  async function expectComplete(format, bytes, note) {
    const { head, row, tail } = FORMATS[format];
    const [expected, received] = [createHash("sha256"), createHash("sha256")];
    function* body() {
      yield head;
      for (let id = 0, sent = 0; sent < bytes; ) {
        const ids = Array.from({ length: 500 }, () => id++);
        expected.update(ids.map((each) => `{"id":"${each}","note":"${note}"}\n`).join(""));
        const chunk = ids.map((each) => row(each, note)).join("");
        sent += chunk.length;
        yield chunk;
      }
      yield tail;
    }
    const outgoing = request(new URL("/convert", worker.url), {
      method: "POST",
      headers: { "content-type": `text/${format}` },
      // workerd closes an idle connection, which a reused one would report as a reset.
      agent: false,
    });
    const receive = async () => {
      const [response] = await once(outgoing, "response");
      expect(response.statusCode).toBe(200);
      for await (const chunk of response) received.update(chunk);
    };
    await Promise.all([pipeline(body, outgoing), receive()]);
    expect(received.digest("hex")).toBe(expected.digest("hex"));
  }

  async function expectModestMemory(after) {
    const { instances, bytes } = await (await fetch(new URL("/memory", worker.url))).json();
    console.log(`wasm memory after ${after}: ${(bytes / MB).toFixed(1)} MB`);
    expect(instances).toBe(1);
    expect(bytes).toBeLessThan(96 * MB);
  }

  test.each(["csv", "xml"])("a 200 MB %s body comes through complete", async (format) => {
    await expectComplete(format, 200 * MB, "n".repeat(150));
    await expectModestMemory(`200 MB of ${format}`);
  });

  test("50 concurrent requests come through complete and unmixed", async () => {
    const one = (_, index) =>
      expectComplete(index % 2 ? "csv" : "xml", 2 * MB, `request ${index} `.repeat(10).trim());
    await Promise.all(Array.from({ length: 50 }, one));
    await expectModestMemory("50 concurrent requests");
  });
});
