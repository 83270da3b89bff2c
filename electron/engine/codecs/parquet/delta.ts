import { varint, zigzag } from './thrift';

const BLOCK = 128;
const MINIBLOCKS = 4;
/** Differences of values that lie closer together than this are exact, also when doubled. */
const MOST_SPREAD = 2 ** 51;
const deltas = new Float64Array(BLOCK);

/** The room that `packDeltas` may need. */
export const packedBytes = (count: number): number => 8 * (count + BLOCK) + 64;

function headerOf(count: number, first: bigint): number[] {
  return [...[BLOCK, MINIBLOCKS, count].flatMap((value) => varint(BigInt(value))), ...zigzag(first)];
}

/** Values that each rise by the same small step need no bits of their own. */
export function packSequence(count: number, first: bigint, step: 0 | 1): Buffer {
  const block = Buffer.alloc(1 + MINIBLOCKS);
  block[0] = 2 * step;
  return Buffer.concat([Buffer.from(headerOf(count, first)), Buffer.alloc(block.length * Math.ceil((count - 1) / BLOCK), block)]);
}

function packNarrow(out: DataView, start: number, least: number, width: number): void {
  let at = start;
  let word = 0;
  let used = 0;
  for (let index = 0; index < BLOCK; index++) {
    const value = (deltas[index] - least) | 0;
    word |= value << used;
    used += width;
    if (used < 32) continue;
    out.setInt32(at, word, true);
    at += 4;
    used -= 32;
    word = used ? value >>> (width - used) : 0;
  }
}

/** Each value goes as its low half and then the rest. */
function packWide(out: DataView, start: number, least: number, width: number): void {
  let at = start;
  let word = 0;
  let used = 0;
  for (let index = 0; index < BLOCK; index++) {
    const value = deltas[index] - least;
    const low = value >>> 0;
    const high = ((value - low) / 2 ** 32) | 0;
    out.setInt32(at, word | (low << used), true);
    at += 4;
    word = (used ? low >>> (32 - used) : 0) | (high << used);
    used += width - 32;
    if (used < 32) continue;
    out.setInt32(at, word, true);
    at += 4;
    used -= 32;
    word = used ? high >>> (width - 32 - used) : 0;
  }
}

/**
 * Parquet's DELTA_BINARY_PACKED, of whole numbers held as doubles, each plus `base`. Returns its length and the values' bounds, or
 * nothing if one is not finite or they lie too far apart.
 */
export function packDeltas(
  values: Float64Array,
  base: bigint,
  out: Buffer,
): { length: number; min: number; max: number } | undefined {
  const view = new DataView(out.buffer, out.byteOffset, out.length);
  let last = Math.trunc(values[0]);
  let min = last;
  let max = last;
  if (!Number.isSafeInteger(last)) return undefined;
  const header = headerOf(values.length, BigInt(last) + base);
  out.set(header);
  let at = header.length;
  for (let first = 1; first < values.length; first += BLOCK) {
    const count = Math.min(BLOCK, values.length - first);
    let least = Infinity;
    let most = -Infinity;
    let total = 0;
    for (let index = 0; index < count; index++) {
      const value = Math.trunc(values[first + index]);
      const delta = value - last;
      deltas[index] = delta;
      last = value;
      total += delta;
      if (delta < least) least = delta;
      if (delta > most) most = delta;
      if (value < min) min = value;
      if (value > max) max = value;
    }
    if (Number.isNaN(total) || !(max - min < MOST_SPREAD)) return undefined;
    deltas.fill(least, count);
    let rest = least < 0 ? -2 * least - 1 : 2 * least;
    for (; rest >= 128; rest = Math.floor(rest / 128)) out[at++] = (rest & 127) | 128;
    out[at++] = rest;
    const spread = most - least;
    const width = spread < 2 ** 32 ? 32 - Math.clz32(spread) : 64 - Math.clz32(spread / 2 ** 32);
    for (let miniblock = 0; miniblock < MINIBLOCKS; miniblock++) out[at++] = width;
    if (width) (width <= 32 ? packNarrow : packWide)(view, at, least, width);
    at += (Math.ceil((count * MINIBLOCKS) / BLOCK) * BLOCK * width) / MINIBLOCKS / 8;
  }
  return { length: at, min, max };
}
