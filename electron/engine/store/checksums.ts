import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';

/** A file of the cache is not as it was written. Its folder is to be deleted, and made again. */
export class CacheDamage extends Error {
  readonly damagedPath: string;

  constructor(path: string) {
    super(`The cache file ${path} is damaged.`);
    this.damagedPath = path;
  }
}

export function checksumOf(path: string): number {
  return crc32(readFileSync(path));
}

export function readChecked(path: string, checksum: number | undefined): Buffer {
  const bytes = readFileSync(path);
  if (crc32(bytes) !== checksum) throw new CacheDamage(path);
  return bytes;
}
