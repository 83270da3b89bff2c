import { sum } from 'd3-array';
import type { TimeRange } from '../../../../shared/base/axis';
import type { Analysis, Hole } from '../../../../shared/contract/analysis';
import { bandsOf, recordedWithin } from '../../query/bands';
import type { RunContext } from '../../query/context';
import { workingGpus } from '../../query/workingGpus';
import { analysis } from '../analysis/analysis';
import { workingRange } from './workingRange';

/** What the timeline may take at face value. */
export interface Trust {
  /** What the first view shows, and what shares of busy time are of. */
  range: TimeRange;
  holes: Hole[];
  /** A GPU's busy time within a range, and how much of that range was recorded. Nothing if it has no work. */
  busyOf(agent: string, range: TimeRange): Promise<{ busyNs: number; share: number } | undefined>;
}

function overlapNs(a: TimeRange, b: TimeRange): number {
  return Math.max(0, Math.min(a.toNs, b.toNs) - Math.max(a.fromNs, b.fromNs));
}

/** Unless `checked`, it does not wait for the checks of the recording, and takes it to be sound. */
export async function trustOf(context: RunContext, checked: boolean | undefined): Promise<Trust> {
  const { run } = context;
  const bands = await bandsOf(context);
  const analyse = async (range?: TimeRange): Promise<Analysis | undefined> => {
    const reply = await analysis(context, { run: run.info.key, range });
    return 'refusal' in reply ? undefined : reply;
  };
  const whole = checked && !run.isWaveTrace ? await analyse() : undefined;
  const holes = whole?.holes ?? [];
  const strays = holes.filter(({ why }) => why === 'implausible times');
  const work =
    whole && strays.length
      ? whole.gpus.map(({ startNs, spanNs }) => ({ fromNs: startNs, toNs: startNs + spanNs }))
      : workingGpus(run, undefined).map(({ span }) => span);
  return {
    range: workingRange(run, run.isWaveTrace ? [] : work),
    holes,
    async busyOf(agent, range) {
      const isInside = (hole: Hole): boolean => hole.agent === agent && overlapNs(hole, range) > 0;
      const busyNs = strays.some(isInside)
        ? ((await analyse(range))?.gpus.find((gpu) => gpu.agent === agent)?.busyNs ?? 0)
        : bands.get(agent)?.busyNs(range.fromNs, range.toNs);
      const empty = holes.filter((hole) => isInside(hole) && hole.why !== 'implausible times' && hole.why !== 'late start');
      const recordedNs = recordedWithin(run, range) - sum(empty, (hole) => overlapNs(hole, range));
      return busyNs === undefined ? undefined : { busyNs, share: recordedNs > 0 ? busyNs / recordedNs : 0 };
    },
  };
}
