import { sum } from 'd3-array';
import { plural } from '../base/text';
import { formatDuration } from '../base/timeText';
import type { TraceInfo } from '../contract/waves';

/** How much some traces hold: for how long, how many dispatches, and on how much of the GPU. */
export function describeRecording(traces: TraceInfo[]): string {
  const [{ unit, engineCount }] = traces;
  const engines = traces.flatMap((trace) => trace.engines);
  if (traces.every(({ recorded }) => recorded === null)) return 'no waves, only totals by instruction';
  const traced = new Set(engines.map(({ number }) => number)).size;
  const length = formatDuration(
    sum(traces, ({ recorded }) => recorded),
    traces.some((trace) => trace.unit === 'cycles') ? 'cycles' : unit,
  );
  return [
    `${length}${unit === 'estimated' ? ' (estimated)' : ''}`,
    plural(
      sum(traces, ({ dispatchCount }) => dispatchCount),
      'dispatch',
      'dispatches',
    ),
    `${plural(
      sum(engines, ({ waves }) => waves),
      'wave',
    )} on ${engineCount ? `${traced} of ${plural(engineCount, 'shader engine')}` : plural(traced, 'shader engine')}`,
  ].join(', ');
}
