const LONGEST_KEY_WORDS = 1 << 11;
const MOST_POOL_WORDS = 1 << 21;

/**
 * Remembers a number for a key of bytes and words, so that a repeated name or launch shape costs a hash and a comparison instead of
 * strings. It is a cache of bounded size, which can forget any key.
 */
export class ByteMemo {
  private readonly key = new Int32Array(LONGEST_KEY_WORDS);
  private length = 0;
  private hash = 0;
  private slot = 0;
  private readonly slotBits: number;
  /** Where each slot's key is in the pool; 0 if it has none. */
  private readonly places: Int32Array;
  private readonly values: Float64Array;
  private pool = new Int32Array(2 * LONGEST_KEY_WORDS);
  private used = 1;

  constructor(slotBits = 14) {
    this.slotBits = slotBits;
    this.places = new Int32Array(1 << slotBits);
    this.values = new Float64Array(1 << slotBits);
  }

  beginKey(): void {
    this.length = 1;
    this.hash = 0;
  }

  addWord(word: number): void {
    if (this.length < LONGEST_KEY_WORDS) this.hash = (Math.imul(this.hash, 31_337) + (this.key[this.length++] = word)) | 0;
  }

  /** The view must leave room to read a word past the end. */
  addBytes(view: DataView, from: number, to: number): void {
    const { key } = this;
    let { length, hash } = this;
    if (length + ((to - from) >> 2) + 2 >= LONGEST_KEY_WORDS) return void (this.length = LONGEST_KEY_WORDS);
    let at = from;
    key[length++] = to - from;
    for (; at + 4 <= to; at += 4) hash = (Math.imul(hash, 31_337) + (key[length++] = view.getInt32(at, true))) | 0;
    this.hash = (Math.imul(hash, 31_337) + (key[length++] = view.getInt32(at, true) & ((1 << (8 * (to - at))) - 1))) | 0;
    this.length = length;
  }

  /** NaN if the key is not known. */
  find(): number {
    const { places, hash, length } = this;
    if (length === LONGEST_KEY_WORDS) return NaN;
    this.key[0] = length;
    // Two slots for each hash, so that two frequent keys do not keep evicting each other.
    const slot = (this.slot = (Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> (32 - this.slotBits)) & ~1);
    if (this.matches(places[slot])) return this.values[slot];
    return this.matches(places[slot + 1]) ? this.values[slot + 1] : NaN;
  }

  /** For the key that was not found. */
  remember(value: number): number {
    const { places, values, key, length, slot } = this;
    if (length === LONGEST_KEY_WORDS) return value;
    // A comparison may read a whole key's length past the last.
    if (this.used + 2 * LONGEST_KEY_WORDS > MOST_POOL_WORDS) this.clear();
    else if (this.used + 2 * LONGEST_KEY_WORDS > this.pool.length) {
      const larger = new Int32Array(2 * this.pool.length);
      larger.set(this.pool);
      this.pool = larger;
    }
    const { pool, used } = this;
    for (let at = 0; at < length; at++) pool[used + at] = key[at];
    places[slot + 1] = places[slot];
    values[slot + 1] = values[slot];
    places[slot] = used;
    values[slot] = value;
    this.used += length;
    return value;
  }

  clear(): void {
    this.places.fill(0);
    this.used = 1;
  }

  private matches(place: number): boolean {
    const { pool, key, length } = this;
    for (let at = 0; at < length; at++) if (pool[place + at] !== key[at]) return false;
    return true;
  }
}

/** The first and the last of each stretch of neighbouring columns. Those below 0 are absent. */
export function columnStretches(columns: number[]): Int32Array {
  const present = [...new Set(columns)].filter((column) => column >= 0).toSorted((a, b) => a - b);
  const lasts = present.filter((column) => !present.includes(column + 1));
  return Int32Array.from(
    present.filter((column) => !present.includes(column - 1)).flatMap((first, part) => [first, lasts[part]]),
  );
}
