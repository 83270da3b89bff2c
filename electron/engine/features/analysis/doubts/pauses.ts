import { groups } from 'd3-array';
import type { TimeRange } from '../../../../../shared/base/axis';
import type { Process, Run } from '../../../capture/runs/model';
import { lanesOf } from '../../../query/hostThreads';

const PAUSE = 'roctxProfilerPause';
const RESUME = 'roctxProfilerResume';

/** For each process, the stretches from a pause of the profiler to its resumption, in order. */
export function pausesOf({ tracks }: Run): Map<Process, TimeRange[]> {
  const marked = tracks.filter(({ stored, segment }) => stored.kind === 'marker' && segment.names.includes(PAUSE));
  const pauses = new Map<Process, TimeRange[]>();
  for (const [process, own] of groups(marked, (track) => track.process)) {
    const switches: { isPause: boolean; ns: number }[] = [];
    for (const lane of lanesOf(own)) {
      while (lane.nextBefore(Infinity)) {
        const name = lane.track.segment.names[lane.name];
        if (name === PAUSE || name === RESUME)
          switches.push({ isPause: name === PAUSE, ns: name === PAUSE ? lane.start : lane.end });
      }
    }
    const stretches: TimeRange[] = [];
    let fromNs: number | undefined;
    for (const { isPause, ns } of switches.toSorted((a, b) => a.ns - b.ns)) {
      if (!isPause && fromNs !== undefined) stretches.push({ fromNs, toNs: ns });
      fromNs = isPause ? (fromNs ?? ns) : undefined;
    }
    pauses.set(process, stretches);
  }
  return pauses;
}
