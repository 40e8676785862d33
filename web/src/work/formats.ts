const FORMATS: Record<string, { extensions: string[]; contentType: string } | undefined> = {
  json: { extensions: ["json", "geojson"], contentType: "application/json" },
  ndjson: { extensions: ["ndjson", "jsonl"], contentType: "application/x-ndjson" },
  xml: { extensions: ["xml", "rss", "atom"], contentType: "application/xml" },
  csv: { extensions: ["csv", "tsv"], contentType: "text/csv" },
  xlsx: { extensions: ["xlsx", "xlsm", "xls"], contentType: "application/octet-stream" },
};

export function formatOfFile(name: string): string | undefined {
  const extension = /\.(\w+)$/.exec(name.replace(/\.gz$/i, ""))?.[1].toLowerCase() ?? "";
  return Object.keys(FORMATS).find((format) => FORMATS[format]?.extensions.includes(extension));
}

export function extensionOf(format: string): string {
  return FORMATS[format]?.extensions[0] ?? "txt";
}

export function contentTypeOf(format: string): string {
  return FORMATS[format]?.contentType ?? "text/plain";
}

export function formatLabel(format: string): string {
  return FORMATS[format] ? format.toUpperCase() : format.charAt(0).toUpperCase() + format.slice(1);
}
