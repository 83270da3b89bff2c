import { sum } from 'd3-array';
import type { TraceInfo } from '../contract/waves';
import { formatDuration } from '../time/format';
import { plural } from './text';

/** Stands in a command line for a program that is not known. */
export const ANY_PROGRAM = './app';

/** The rocprofv3 lines that empty states offer to copy. */
export const recordCommands = {
  threadTrace: 'rocprofv3 --att --kernel-include-regex my_kernel -d traces -- ./app',
  trace: 'rocprofv3 --sys-trace -d traces -- ./app',
  counters: 'rocprofv3 --pmc SQ_WAVES GRBM_GUI_ACTIVE -d traces -- ./app',
} as const;

export const wholeRunAdvice = `To see a whole run, record it with: ${recordCommands.trace}. Or take several captures, and open them together.`;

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
