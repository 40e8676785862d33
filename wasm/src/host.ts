import { decodeText, encoder } from "./text.ts";

const LAST_INSTANT = 8.64e15;
const CACHED_ZONES = 1024;

/** Null for a name that is no zone. */
const zoneFormats = new Map<string, Intl.DateTimeFormat | null>();

function zoneFormat(timeZone: string): Intl.DateTimeFormat | null {
  let format = zoneFormats.get(timeZone);
  if (format !== undefined) return format;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset", hour: "numeric" });
  } catch {
    format = null;
  }
  // Zone names may come from the data.
  if (zoneFormats.size === CACHED_ZONES) zoneFormats.clear();
  zoneFormats.set(timeZone, format);
  return format;
}

/** What wasm/bindings/host.cpp calls. No method may throw: that would unwind through wasm frames. */
export class Host {
  readonly #view: (at: number, size: number) => Uint8Array<ArrayBuffer>;
  readonly #decoders = new Map<number, TextDecoder>();
  #lastDecoder = 0;
  #decoded = new Uint8Array();

  constructor(view: (at: number, size: number) => Uint8Array<ArrayBuffer>) {
    this.#view = view;
  }

  now(): number {
    return Date.now();
  }

  fillRandom(at: number, size: number): void {
    const bytes = this.#view(at, size);
    try {
      crypto.getRandomValues(bytes);
    } catch {
      // workerd refuses entropy outside a request.
      bytes.set(bytes.map(() => Math.random() * 256));
    }
  }

  /** Seconds east of UTC; NaN for an unknown zone. */
  zoneOffset(nameAt: number, nameSize: number, epochMs: number): number {
    const format = zoneFormat(decodeText(this.#view(nameAt, nameSize)));
    if (!format) return Number.NaN;
    const text = format.format(Math.max(-LAST_INSTANT, Math.min(epochMs, LAST_INSTANT)));
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(\S)(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
    return (sign === "+" ? 1 : -1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  }

  /** 0 for an unknown character set. */
  openDecoder(nameAt: number, nameSize: number): number {
    try {
      const decoder = new TextDecoder(decodeText(this.#view(nameAt, nameSize)), { fatal: true });
      this.#decoders.set(++this.#lastDecoder, decoder);
      return this.#lastDecoder;
    } catch {
      return 0;
    }
  }

  /** The size of the UTF-8 that `takeDecoded` will write; -1 if the bytes are invalid. */
  decode(decoder: number, at: number, size: number, last: boolean): number {
    try {
      const text = this.#decoders.get(decoder)?.decode(this.#view(at, size), { stream: !last });
      this.#decoded = encoder.encode(text);
      return this.#decoded.length;
    } catch {
      return -1;
    }
  }

  takeDecoded(at: number): void {
    this.#view(at, this.#decoded.length).set(this.#decoded);
  }

  closeDecoder(decoder: number): void {
    this.#decoders.delete(decoder);
  }
}
