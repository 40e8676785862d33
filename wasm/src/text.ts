import { failure } from "./errors.ts";

export const encoder = /* @__PURE__ */ new TextEncoder();
const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** TextEncoder would turn half a surrogate pair into U+FFFD without a word. */
export function requireWellFormed(text: string): void {
  if ((text as string & { isWellFormed(): boolean }).isWellFormed()) return;
  throw failure("invalid_encoding", "the text holds half of a surrogate pair, which UTF-8 cannot encode", {
    hint: "It may have been cut inside a character. In JSON, write the half as an escape such as \\ud83d.",
  });
}
