import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseRemote, withoutEndSlash } from '../../../shared/model/remotePaths';

/** A local path becomes absolute. `host:/path` stays, unless this machine has a file of that name. */
export function resolveGiven(path: string): string {
  return parseRemote(path) && !existsSync(path) ? withoutEndSlash(path) : resolve(path);
}

export function onHost(paths: string[]): string[] {
  return paths.map((path) => parseRemote(path)?.path ?? path);
}
