import type { CsvScanner } from './csvScanner';

const SLOT_BITS = 14;
const LONGEST_KEY_WORDS = 1 << 11;
const MOST_POOL_WORDS = 1 << 21;
/** The current row's key: the length of each part, then its bytes. */
const key = new Int32Array(LONGEST_KEY_WORDS);

/**
 * Remembers what `compute` gave for the bytes of some columns, so that a repeated name or launch shape costs a hash and a
 * comparison instead of strings. It is a cache of bounded size: `compute` may be asked about the same bytes again.
 */
export class CsvMemo {
  /** Where each slot's key is in the pool; 0 if it has none. */
  private readonly places = new Int32Array(1 << SLOT_BITS);
  private readonly values = new Float64Array(1 << SLOT_BITS);
  private pool = new Int32Array(2 * LONGEST_KEY_WORDS);
  private used = 1;
  /** The first and the last column of each part. Neighbouring columns are one stretch of bytes. */
  private readonly parts: Int32Array;
  private readonly compute: () => number;

  constructor(columns: number[], compute: () => number) {
    const present = [...new Set(columns)].filter((column) => column >= 0).toSorted((a, b) => a - b);
    const lasts = present.filter((column) => !present.includes(column + 1));
    this.parts = Int32Array.from(
      present.filter((column) => !present.includes(column - 1)).flatMap((first, part) => [first, lasts[part]]),
    );
    this.compute = compute;
  }

  get({ view, starts, ends }: CsvScanner): number {
    const { parts, places } = this;
    let hash = 0;
    let length = 0;
    for (let part = 0; part < parts.length; part += 2) {
      let at = starts[parts[part]];
      const end = ends[parts[part + 1]];
      if (length + ((end - at) >> 2) + 2 > LONGEST_KEY_WORDS) return this.compute();
      key[length++] = end - at;
      for (; at + 4 <= end; at += 4) hash = (Math.imul(hash, 31_337) + (key[length++] = view.getInt32(at, true))) | 0;
      // The scanner leaves room to read a word past the end.
      hash = (Math.imul(hash, 31_337) + (key[length++] = view.getInt32(at, true) & ((1 << (8 * (end - at))) - 1))) | 0;
    }
    // Two slots for each hash, so that two frequent keys do not keep evicting each other.
    const slot = (Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> (32 - SLOT_BITS)) & ~1;
    if (this.matches(places[slot], length)) return this.values[slot];
    return this.matches(places[slot + 1], length) ? this.values[slot + 1] : this.remember(slot, length);
  }

  private matches(place: number, length: number): boolean {
    const { pool } = this;
    let difference = 0;
    for (let at = 0; at < length; at++) difference |= pool[place + at] ^ key[at];
    return difference === 0 && place > 0;
  }

  private remember(slot: number, length: number): number {
    // A comparison may read a whole key's length past the last.
    if (this.used + 2 * LONGEST_KEY_WORDS > MOST_POOL_WORDS) {
      this.places.fill(0);
      this.used = 1;
    } else if (this.used + 2 * LONGEST_KEY_WORDS > this.pool.length) {
      const larger = new Int32Array(2 * this.pool.length);
      larger.set(this.pool);
      this.pool = larger;
    }
    const { places, values, pool, used } = this;
    for (let at = 0; at < length; at++) pool[used + at] = key[at];
    const value = this.compute();
    places[slot + 1] = places[slot];
    values[slot + 1] = values[slot];
    places[slot] = used;
    values[slot] = value;
    this.used += length;
    return value;
  }
}
