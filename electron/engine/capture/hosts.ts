import { basename } from 'node:path';
import { group } from 'd3-array';
import { isPassFolder } from '../sources/fileNames';
import { isOfWorkload, type Process } from './model';

/** From ROCm 6.3, files are `<host>/<pid>_...` unless the user names them. The one folder that was opened is the user's `-d`. */
function hostInPath({ folder, prefix }: Process, root: string): string | null {
  const name = basename(folder);
  return /^\d+$/.test(prefix) && folder !== root && !isPassFolder(name) ? name : null;
}

/** Gives each process that records no host the one that its path or its neighbours name. */
export function nameHosts(processes: Process[], root: string): void {
  for (const neighbours of group(processes, ({ folder }) => folder).values()) {
    const recorded = neighbours.find(({ host }) => host)?.host;
    const host = recorded ?? neighbours.map((process) => hostInPath(process, root)).find(Boolean) ?? null;
    for (const process of neighbours) process.host ??= host;
  }
  // A workload is a recording of its own, whose host says nothing of the others.
  const others = processes.filter((process) => !isOfWorkload(process));
  const named = new Set(others.map(({ host }) => host).filter(Boolean));
  if (named.size === 1) for (const process of others) [process.host] = named;
}
