import { group } from 'd3-array';
import { isOfWorkload, type Process } from './model';

/** Gives each process that records no host the one that its path or its neighbours name. */
export function nameHosts(processes: Process[]): void {
  for (const neighbours of group(processes, ({ folder }) => folder).values()) {
    const recorded = neighbours.find(({ host }) => host)?.host;
    const host = recorded ?? neighbours.find(({ pathHost }) => pathHost)?.pathHost ?? null;
    for (const process of neighbours) process.host ??= host;
  }
  // A workload is a recording of its own, whose host says nothing of the others.
  const others = processes.filter((process) => !isOfWorkload(process));
  const named = new Set(others.map(({ host }) => host).filter(Boolean));
  if (named.size === 1) for (const process of others) [process.host] = named;
}
