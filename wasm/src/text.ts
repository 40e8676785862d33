import { failure } from "./errors.ts";

// Made on first use, so that an import alone works where they are lacking, as under jsdom.
let encoder: TextEncoder | undefined;
let decoder: TextDecoder | undefined;

export function textEncoder(): TextEncoder {
  encoder ??= new TextEncoder();
  return encoder;
}

export function decodeText(bytes: Uint8Array): string {
  decoder ??= new TextDecoder("utf-8", { ignoreBOM: true });
  return decoder.decode(bytes);
}

/** TextEncoder would turn half a surrogate pair into U+FFFD without a word. */
export function requireWellFormed(text: string): void {
  if ((text as string & { isWellFormed(): boolean }).isWellFormed()) return;
  throw failure("invalid_encoding", "the text holds half of a surrogate pair, which UTF-8 cannot encode", {
    hint: "It may have been cut inside a character. In JSON, write the half as an escape such as \\ud83d.",
  });
}
