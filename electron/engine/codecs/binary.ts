import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Some bytes of a file, read only when asked for. A part never reaches past its parent, whatever size a file claims. */
export class ByteRange {
  /** From the start of the file. */
  readonly offset: number;
  readonly length: number;
  private readonly descriptor: number;

  constructor(descriptor: number, offset: number, length: number) {
    this.descriptor = descriptor;
    this.offset = offset;
    this.length = length;
  }

  part(from: number, length = Infinity): ByteRange {
    const start = from < 0 ? this.length : Math.min(from, this.length);
    return new ByteRange(this.descriptor, this.offset + start, Math.max(0, Math.min(length, this.length - start)));
  }

  /** Fills as much of the buffer as there is to read, and returns that count. */
  readInto(buffer: Uint8Array, from: number): number {
    const { offset, length } = this.part(from, buffer.length);
    return readSync(this.descriptor, buffer, 0, length, offset);
  }

  read(from: number, length: number): Fields {
    const buffer = Buffer.alloc(this.part(from, length).length);
    return new Fields(buffer.subarray(0, this.readInto(buffer, from)));
  }
}

export type Readable = Pick<ByteRange, 'readInto'>;

/** Closes every file that it has opened, when an import ends. */
export class OpenFiles {
  private readonly descriptors: number[] = [];

  open(path: string): ByteRange {
    const descriptor = openSync(path, 'r');
    this.descriptors.push(descriptor);
    return new ByteRange(descriptor, 0, fstatSync(descriptor).size);
  }

  close(): void {
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }
}

/** Little-endian fields. One that does not fit reads as 0, since older versions of a record end early. */
export class Fields {
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  get length(): number {
    return this.bytes.length;
  }

  u8(at: number): number {
    return this.bytes[at] ?? 0;
  }

  u16(at: number): number {
    return this.fits(at, 2) ? this.bytes.readUInt16LE(at) : 0;
  }

  u32(at: number): number {
    return this.fits(at, 4) ? this.bytes.readUInt32LE(at) : 0;
  }

  u64(at: number): bigint {
    return this.fits(at, 8) ? this.bytes.readBigUInt64LE(at) : 0n;
  }

  /** A 64-bit size, address or frequency, which is far below 2^53 unless it is damaged. */
  size(at: number): number {
    return Number(this.u64(at));
  }

  /** Up to the first NUL. */
  text(at: number, length: number): string {
    const field = this.part(at, length).bytes;
    return field.toString('utf8', 0, field.includes(0) ? field.indexOf(0) : undefined).trim();
  }

  part(at: number, length = Infinity): Fields {
    return new Fields(this.bytes.subarray(Math.min(at, this.length), Math.min(at + length, this.length)));
  }

  /** As many whole records as there are, up to `count`. */
  records(at: number, size: number, count: number): Fields[] {
    const fitting = size >= 1 ? Math.min(count, Math.floor((this.length - at) / size)) : 0;
    return Array.from({ length: Math.max(0, fitting) }, (_, index) => this.part(at + index * size, size));
  }

  private fits(at: number, size: number): boolean {
    return at >= 0 && at + size <= this.length;
  }
}

/** Bits `from` to `to` of a 32-bit word. */
export function bits(word: number, from: number, to: number): number {
  return (word >>> from) & (2 ** (to - from + 1) - 1);
}

export function hex(value: number | bigint): string {
  return `0x${value.toString(16)}`;
}
