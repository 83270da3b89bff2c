import type { CsvScanner } from './csvScanner';

const SLOT_COUNT = 1 << 14;
const LONGEST_KEY_BYTES = 1 << 13;

interface Entry {
  key: DataView;
  value: number;
}

/**
 * Remembers what `compute` gave for the bytes of some columns, so that a repeated name or launch shape costs a hash and a
 * comparison instead of strings. It is a fixed-size cache: `compute` may be asked about the same bytes again.
 */
export class CsvMemo {
  private readonly slots = Array.from<Entry | undefined>({ length: SLOT_COUNT });
  /** Neighbouring columns are one stretch of bytes. */
  private readonly firsts: number[];
  private readonly lasts: number[];
  private readonly compute: () => number;

  constructor(columns: number[], compute: () => number) {
    const present = columns.filter((column) => column >= 0).toSorted((a, b) => a - b);
    this.firsts = present.filter((column) => !present.includes(column - 1));
    this.lasts = present.filter((column) => !present.includes(column + 1));
    this.compute = compute;
  }

  get(row: CsvScanner): number {
    const { view, starts, ends } = row;
    let hash = 0;
    for (let part = 0; part < this.firsts.length; part++) {
      const end = ends[this.lasts[part]];
      let at = starts[this.firsts[part]];
      for (; at + 4 <= end; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
      for (; at < end; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getUint8(at), 0x9e3779b1);
    }
    // Two slots for each hash, so that two frequent keys do not keep evicting each other.
    const slot = (hash >>> 18) & ~1;
    const recent = this.slots[slot];
    if (recent && this.matches(recent.key, row)) return recent.value;
    const older = this.slots[slot + 1];
    if (older && this.matches(older.key, row)) return older.value;
    return this.remember(slot, row);
  }

  private matches(key: DataView, { view, starts, ends }: CsvScanner): boolean {
    let keyAt = 0;
    for (let part = 0; part < this.firsts.length; part++) {
      const end = ends[this.lasts[part]];
      let at = starts[this.firsts[part]];
      if (key.getInt32(keyAt, true) !== end - at) return false;
      for (keyAt += 4; at + 4 <= end; at += 4, keyAt += 4)
        if (key.getInt32(keyAt, true) !== view.getInt32(at, true)) return false;
      for (; at < end; at++, keyAt++) if (key.getUint8(keyAt) !== view.getUint8(at)) return false;
    }
    return true;
  }

  private remember(slot: number, { bytes, starts, ends }: CsvScanner): number {
    const value = this.compute();
    const parts = this.firsts.map((first, part) => bytes.subarray(starts[first], ends[this.lasts[part]]));
    const length = parts.reduce((total, part) => total + 4 + part.length, 0);
    if (length > LONGEST_KEY_BYTES) return value;
    const key = Buffer.alloc(length);
    let at = 0;
    for (const part of parts) at = key.writeInt32LE(part.length, at) + part.copy(key, at + 4);
    this.slots[slot + 1] = this.slots[slot];
    this.slots[slot] = { key: new DataView(key.buffer, key.byteOffset, length), value };
    return value;
  }
}
