// What the entries with their wasm in the script share.
import { asDuplex } from "./node-stream.ts";
import type { MappingStream } from "./types.ts";

export function decodeBase64(base64: string): Uint8Array {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

/** A bundle for Node gets these entries too, but an import would break those for browsers. */
export function adaptStream(stream: MappingStream): MappingStream {
  const streams = globalThis.process?.getBuiltinModule?.("stream");
  return streams ? asDuplex(stream, streams) : stream;
}
