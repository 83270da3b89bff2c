import { createHash } from 'node:crypto';

/** 32 hexadecimal digits that stand for any values that JSON can hold. */
export function hashOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

/** Enough digits to tell apart the tracks, runs or files of one capture. */
export function shortKey(...parts: unknown[]): string {
  return hashOf(...parts).slice(0, 12);
}
