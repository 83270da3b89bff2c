import { createHash } from 'node:crypto';

/** 32 hexadecimal digits that stand for any values that JSON can hold. */
export function hashOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

/** Enough digits to tell apart the tracks, runs or files of one capture. */
export function shortKey(...parts: unknown[]): string {
  return hashOf(...parts).slice(0, 12);
}

/** 52 bits, so that millions of ids need no table. */
export function numberForText(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x1b873593;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at) ^ (high >>> 13), 0x5bd1e995);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
