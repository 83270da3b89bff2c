// AssemblyScript, which the build compiles to WebAssembly. In JavaScript, comparing the bytes took four times as long.
import {
  ANY_BYTES,
  ANY_NUMBER,
  DECIMAL,
  INPUT,
  MATCH_END,
  MATCH_TEMPLATES,
  MATCH_WORDS,
  MATCHES,
  NO_HOLE,
  PART,
  PIECE_DETAIL,
  PIECE_HOLE,
  PIECE_LENGTH,
  PIECE_NEXT,
  PIECE_WORDS,
  SLOTS,
  TICKS,
  TREES,
} from './layout';

/* oxlint-disable no-loss-of-precision -- Its integers have 64 bits. */
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const FAILED = 0;

/** The innermost tree that lacked the record at `missedAt`, or -1 if a hole did not fit. */
export let missedTree: i32 = -1;
export let missedAt: i32 = 0;

function byteAt(at: i32): i32 {
  return load<u8>(at);
}

function areEqual(at: i32, piece: i32, length: i32): bool {
  let done = 0;
  for (; done + 16 < length; done += 16) if (v128.any_true(v128.xor(v128.load(at + done), v128.load(piece + done)))) return false;
  const same = i8x16.bitmask(i8x16.eq(v128.load(at + done), v128.load(piece + done)));
  return ctz(~same) >= length - done;
}

/** Up to 16. */
function digitCount(at: i32): i32 {
  return ctz(~i8x16.bitmask(i8x16.lt_u(i8x16.sub(v128.load(at), i8x16.splat(<i8>ZERO)), i8x16.splat(10))));
}

function digitsEnd(from: i32, limit: i32): i32 {
  let at = from;
  for (let count = 16; count === 16 && at < limit; at += count) count = digitCount(at);
  return at;
}

/** Of 1 to 8 digits, all at once: pairs, then fours, then the whole. */
function shortValue(at: i32, count: i32): u64 {
  let digits = (load<u64>(at) ^ 0x3030303030303030) << (64 - 8 * count);
  digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
  return (digits * 10_000 + (digits >> 32)) & 0xffffffff;
}

function valueOf(from: i32, to: i32): u64 {
  const lead = ((to - from - 1) & 7) + 1;
  let value = shortValue(from, lead);
  for (let at = from + lead; at < to; at += 8) value = value * 100_000_000 + shortValue(at, 8);
  return value;
}

/** JSON allows no zero before other digits. */
function wholeEnd(from: i32, limit: i32): i32 {
  const to = digitsEnd(from, limit);
  return to === from || (byteAt(from) === ZERO && to > from + 1) ? FAILED : to;
}

function readDecimal(from: i32, limit: i32, slot: i32): i32 {
  const isNegative = byteAt(from) === MINUS;
  const first = from + i32(isNegative);
  const to = wholeEnd(first, limit);
  if (!to || to - first > 16) return FAILED;
  const whole = valueOf(first, to);
  const hasPoint = byteAt(to) === POINT;
  const decimals = hasPoint ? digitCount(to + 1) : 0;
  if (whole >> 53 || decimals > 3 || (hasPoint && !decimals) || (isNegative && (hasPoint || !whole))) return FAILED;
  store<f64>(slot, isNegative ? -f64(i64(whole)) : f64(i64(whole)));
  store<f64>(slot + 8, decimals ? f64(i32(shortValue(to + 1, decimals)) * (decimals === 3 ? 1 : decimals === 2 ? 10 : 100)) : 0);
  return to + i32(hasPoint) + decimals;
}

function readTicks(from: i32, limit: i32, slot: i32): i32 {
  const to = wholeEnd(from, limit);
  if (!to || to - from > 19) return FAILED;
  const ticks = valueOf(from, to);
  store<f64>(slot, f64(i64(ticks / 1_000_000_000)));
  store<f64>(slot + 8, f64(i32(ticks % 1_000_000_000)));
  return to;
}

function skipNumber(from: i32, limit: i32): i32 {
  const to = wholeEnd(from + i32(byteAt(from) === MINUS), limit);
  if (!to || byteAt(to) !== POINT) return to;
  return digitCount(to + 1) ? digitsEnd(to + 1, limit) : FAILED;
}

function readVarint(from: i32, slot: i32, wanted: i32): i32 {
  const length = ctz(~i8x16.bitmask(v128.load(from))) + 1;
  if (length > 9 || (wanted && length !== wanted)) return FAILED;
  let value: u64 = 0;
  for (let at = 0; at < length; at++) value |= u64(byteAt(from + at) & 0x7f) << (7 * at);
  store<f64>(slot, f64(i64(value >> 28)));
  store<f64>(slot + 8, f64(i32(value & 0xfffffff)));
  return from + length;
}

function readHole(hole: i32, detail: i32, at: i32, limit: i32, match: i32): i32 {
  const slot = match + 8 * (detail & 255);
  if (hole === DECIMAL) return inline.always(readDecimal(at, limit, slot));
  if (hole === ANY_NUMBER) return skipNumber(at, limit);
  if (hole === PART) return matchTree(detail, at, limit, match);
  if (hole === TICKS) return readTicks(at, limit, slot);
  return hole === ANY_BYTES ? at + detail : readVarint(at, slot, detail >> 8);
}

/** The piece that can be here, found by a few of its bytes. A link is 0 for nothing, the word of a fork, or minus that of a piece. */
function findPiece(root: i32, at: i32, limit: i32): i32 {
  let link = root;
  while (link > 0) {
    const place = load<i32>(4 * link);
    if (at + (place >> 1) >= limit) return FAILED;
    link = load<i32>(4 * (link + 1 + ((byteAt(at + (place >> 1)) >> ((place & 1) << 2)) & 15)));
  }
  return -4 * link;
}

/** Returns where the record ends. */
function matchTree(tree: i32, from: i32, limit: i32, match: i32): i32 {
  let at = from;
  let link = load<i32>(4 * tree);
  while (at) {
    const piece = findPiece(link, at, limit);
    const length = load<i32>(piece + 4 * PIECE_LENGTH);
    if (!piece || length > limit - at || !areEqual(at, piece + 4 * PIECE_WORDS, length)) {
      missedTree = tree;
      missedAt = from - INPUT;
      return FAILED;
    }
    const hole = load<i32>(piece + 4 * PIECE_HOLE);
    link = load<i32>(piece + 4 * PIECE_NEXT);
    if (hole === NO_HOLE) {
      store<i32>(match + 4 * (MATCH_TEMPLATES + tree), link);
      return at + length;
    }
    at = inline.always(readHole(hole, load<i32>(piece + 4 * PIECE_DETAIL), at + length, limit, match));
  }
  return FAILED;
}

/** Matches up to `most` records that follow each other, and returns their number. Places count from the start of the input. */
export function matchRecords(tree: i32, from: i32, to: i32, most: i32): i32 {
  let at = INPUT + from;
  missedTree = -1;
  for (let count = 0; count < most; count++) {
    const match = MATCHES + 4 * MATCH_WORDS * count;
    for (let slot = 0; slot < SLOTS; slot += 2) v128.store(match + 8 * slot, f64x2(NaN, 0));
    for (let part = 0; part < TREES; part += 2) store<i64>(match + 4 * (MATCH_TEMPLATES + part), -1);
    at = matchTree(tree, at, INPUT + to, match);
    if (!at) return count;
    store<i32>(match + 4 * MATCH_END, at - INPUT);
  }
  return most;
}
