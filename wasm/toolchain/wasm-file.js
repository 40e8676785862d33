// As much of the WebAssembly binary format as packaging a module needs.

export const Section = { custom: 0, export: 7, element: 9, code: 10, data: 11 };
const HEADER_SIZE = 8;
const I32_CONST = 0x41;
const END = 0x0b;

export class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  get ended() {
    return this.at >= this.bytes.length;
  }

  /** A LEB128 that is not negative. */
  number() {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte % 128) * scale;
      if (byte < 128) return number;
    }
  }

  /** A view of bytes that are preceded by their count. */
  block() {
    const size = this.number();
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  /**
   * @template T
   * @param {() => T} readItem
   */
  list(readItem) {
    return Array.from({ length: this.number() }, readItem);
  }

  /** Where an active segment of the first memory or table starts. */
  segmentStart() {
    const [flags, opcode, start, end] = [this.number(), this.number(), this.number(), this.number()];
    if (flags !== 0 || opcode !== I32_CONST || end !== END) throw new Error("a segment has no fixed place");
    return start;
  }
}

/** @typedef {{ id: number, name?: string, body: Buffer }} WasmSection */

/**
 * @param {Buffer} file
 * @returns {WasmSection[]} Their bodies are views of the file.
 */
export function readSections(file) {
  const reader = new Reader(file.subarray(HEADER_SIZE));
  const sections = [];
  while (!reader.ended) {
    const [id, body] = [reader.number(), reader.block()];
    sections.push({ id, body, name: id === Section.custom ? String(new Reader(body).block()) : undefined });
  }
  return sections;
}

/**
 * @param {WasmSection[]} sections
 * @param {number | string} key An id, or a custom section's name.
 * @returns {Reader} It stands after that name.
 */
export function openSection(sections, key) {
  const section = sections.find(({ id, name }) => (name ?? id) === key);
  if (!section) throw new Error(`the module has no section ${key}`);
  const reader = new Reader(section.body);
  if (section.name) reader.block();
  return reader;
}

/**
 * @param {WasmSection[]} sections
 * @returns {{ address: number, bytes: Buffer, offset: number }[]} `offset` is that of the bytes in the section.
 */
export function readData(sections) {
  const reader = openSection(sections, Section.data);
  return reader.list(() => {
    const [address, bytes] = [reader.segmentStart(), reader.block()];
    return { address, bytes, offset: reader.at - bytes.length };
  });
}

/**
 * A LEB128 that reads the same with or without a sign.
 * @param {number} number
 * @returns {number[]}
 */
const encode = (number) =>
  number < 64 ? [number] : [(number % 128) + 128, ...encode(Math.floor(number / 128))];

/**
 * @param {{ address: number, bytes: Buffer }[]} segments
 * @returns {WasmSection}
 */
export function dataSection(segments) {
  const parts = segments.flatMap(({ address, bytes }) => [
    Buffer.from([0, I32_CONST, ...encode(address), END, ...encode(bytes.length)]),
    bytes,
  ]);
  return { id: Section.data, body: Buffer.concat([Buffer.from(encode(segments.length)), ...parts]) };
}

/**
 * @param {Buffer[]} bodies
 * @returns {WasmSection}
 */
export function codeSection(bodies) {
  const parts = bodies.flatMap((body) => [Buffer.from(encode(body.length)), body]);
  return { id: Section.code, body: Buffer.concat([Buffer.from(encode(bodies.length)), ...parts]) };
}

/** @param {WasmSection[]} sections */
export function writeSections(sections) {
  const parts = sections.flatMap(({ id, body }) => [Buffer.from([id, ...encode(body.length)]), body]);
  return Buffer.concat([Buffer.from("\0asm\x01\0\0\0"), ...parts]);
}
