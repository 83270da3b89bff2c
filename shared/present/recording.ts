import { sum } from 'd3-array';
import { plural } from '../base/text';
import { formatDuration } from '../base/timeText';
import type { WaveTraceInfo } from '../contract/waves';

/** How much some traces hold: for how long, how many dispatches, and on how much of the GPU. */
export function describeRecording(waveTraces: WaveTraceInfo[]): string {
  const [{ unit, engineCount }] = waveTraces;
  const engines = waveTraces.flatMap((waveTrace) => waveTrace.engines);
  if (waveTraces.every(({ recorded }) => recorded === null)) return 'no waves, only totals by instruction';
  const traced = new Set(engines.map(({ number }) => number)).size;
  const length = formatDuration(
    sum(waveTraces, ({ recorded }) => recorded),
    waveTraces.some((waveTrace) => waveTrace.unit === 'cycles') ? 'cycles' : unit,
  );
  return [
    `${length}${unit === 'estimated' ? ' (estimated)' : ''}`,
    plural(
      sum(waveTraces, ({ dispatchCount }) => dispatchCount),
      'dispatch',
      'dispatches',
    ),
    `${plural(
      sum(engines, ({ waves }) => waves),
      'wave',
    )} on ${engineCount ? `${traced} of ${plural(engineCount, 'shader engine')}` : plural(traced, 'shader engine')}`,
  ].join(', ');
}
