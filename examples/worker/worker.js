// POST /github normalises a GitHub webhook. POST /convert streams an XML or CSV body out as NDJSON.
// POST /import runs an uploaded mapping on an uploaded file. queue.js consumes a queue.
import { compile, MappingError } from "fieldwright";
import githubMapping from "./github.js";
import { consume } from "./queue.js";
import { mapUpload } from "./upload.js";

const github = await compile(githubMapping);
const xml = await compile({ input: { format: "xml", records: "/*/*" } });
const csv = await compile({ input: { format: "csv" } });

/** Output held back before answering, so that a small bad body still gets an error status. */
const HELD_BYTES = 64 * 1024;

function problem(error) {
  if (!(error instanceof MappingError)) throw error;
  return { error: error.message, diagnostics: error.diagnostics };
}

function statusOf({ diagnostics: [{ code }] }) {
  if (code.startsWith("limit_")) return 413;
  return code.startsWith("invalid_") ? 400 : 422;
}

/** workerd hands a body over in 4 KiB chunks unless asked for more, and each chunk costs CPU time. */
function inLargeChunks(body) {
  const reader = body.getReader({ mode: "byob" });
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read(new Uint8Array(64 * 1024));
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
}

async function respond(request, mapper, contentType, variables) {
  const input = inLargeChunks(request.body ?? new Blob([]).stream());
  const reader = input.pipeThrough(mapper.stream({ variables })).getReader();
  const held = [];
  try {
    for (let size = 0; size < HELD_BYTES; ) {
      const { done, value } = await reader.read();
      if (done) break;
      held.push(value);
      size += value.length;
    }
  } catch (error) {
    return Response.json(problem(error), { status: statusOf(error) });
  }
  const body = new ReadableStream({
    async pull(controller) {
      try {
        const chunk = held.shift() ?? (await reader.read()).value;
        if (chunk) return controller.enqueue(chunk);
      } catch (error) {
        // The status has gone out by now, so the last line carries the error.
        controller.enqueue(new TextEncoder().encode(`${JSON.stringify(problem(error))}\n`));
      }
      controller.close();
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, { headers: { "content-type": contentType } });
}

async function respondToUpload(request) {
  const form = await request.formData().catch(() => new FormData());
  if (!form.has("mapping") || !form.has("file")) {
    return Response.json({ error: "send a form with the fields mapping and file" }, { status: 400 });
  }
  try {
    return new Response(await mapUpload(form), { headers: { "content-type": "application/json" } });
  } catch (error) {
    return Response.json(problem(error), { status: statusOf(error) });
  }
}

export default {
  queue: consume,
  fetch(request) {
    const route = `${request.method} ${new URL(request.url).pathname}`;
    if (route === "POST /github") {
      return respond(request, github, "application/json", { event: request.headers.get("x-github-event") });
    }
    if (route === "POST /import") return respondToUpload(request);
    if (route !== "POST /convert")
      return Response.json({ error: "use POST /github, /convert or /import" }, { status: 404 });

    const format = request.headers
      .get("content-type")
      ?.match(/[/+](xml|csv)\b/i)?.[1]
      .toLowerCase();
    if (!format) return Response.json({ error: "send text/csv or application/xml" }, { status: 415 });
    return respond(request, format === "xml" ? xml : csv, "application/x-ndjson");
  },
};
