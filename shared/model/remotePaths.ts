import type { Problem } from './diagnostics';

/** A host begins with a letter or a digit, so ssh can take it for no option, and holds nothing that a ProxyCommand's shell would act on. One letter is a drive. */
const REMOTE_PATH = /^(\w[\w.+@-]*@)?(?:(\w[\w.-]+)|\[([\da-f:.]+)\]):([/~].*)$/is;

export interface RemotePath {
  /** As ssh takes it, with its user if one was given. */
  host: string;
  /** A relative one counts from the home folder. */
  path: string;
}

export function parseRemote(text: string): RemotePath | undefined {
  const [, user = '', name, address, path] = REMOTE_PATH.exec(text) ?? [];
  return path ? { host: user + (name ?? address), path: path.replace(/^~(\/+|$)/, './') } : undefined;
}

/** So that a folder has one name among recent captures and saved views. `host:/` stays. */
export function withoutEndSlash(path: string): string {
  return path.replace(/(?<!:)\/+$/, '');
}

export function mixedMachines(paths: string[]): Problem | undefined {
  const machines = [...new Set(paths.map((path) => parseRemote(path)?.host ?? 'this machine'))];
  if (machines.length < 2) return undefined;
  return {
    code: 'remote-failed',
    cause: `One engine cannot read files on both ${machines[0]} and ${machines[1]}.`,
    remedy: 'Copy the smaller to the other machine. A bug report of a run is small, and opens like the run.',
  };
}
