import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const STAMP_FILE = 'stamp.txt';

/** The hash of the engine's source that the build wrote. */
export function stampOf(distFolder: string): string {
  return readFileSync(join(distFolder, STAMP_FILE), 'utf8').trim();
}
