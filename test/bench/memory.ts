import { sum } from 'd3-array';
import { readdirSync, readFileSync } from 'node:fs';

export function descendantsOf(pid: number): number[] {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean).map(Number),
    );
    return children.flatMap((child) => [child, ...descendantsOf(child)]);
  } catch {
    return [];
  }
}

function residentBytes(pid: number): number {
  try {
    return 1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
  } catch {
    return 0;
  }
}

/** Samples the CPU time of a process and its descendants, since one that is killed is in nobody's total. The returned function stops that. */
export function watchCpu(pid: number): () => number {
  const TICK_MS = 10;
  const spent = new Map<number, number>();
  const timer = setInterval(() => {
    for (const one of [pid, ...descendantsOf(pid)]) {
      try {
        const [user, system] = readFileSync(`/proc/${one}/stat`, 'utf8').split(') ').at(-1).split(' ').slice(11, 13);
        spent.set(one, TICK_MS * (Number(user) + Number(system)));
      } catch {
        // It has just ended.
      }
    }
  }, 25);
  return () => {
    clearInterval(timer);
    return sum(spent.values());
  };
}

/** Samples the resident memory of a process and its descendants. The returned function stops that and gives the peak. Linux only. */
export function watchMemory(pid: number): () => number {
  let peak = 0;
  const timer = setInterval(
    () =>
      (peak = Math.max(
        peak,
        [pid, ...descendantsOf(pid)].reduce((total, one) => total + residentBytes(one), 0),
      )),
    50,
  );
  return () => {
    clearInterval(timer);
    return peak || NaN;
  };
}
