// What Radeon's tools leave out of a capture.
import { sum } from 'd3-array';
import { plural } from '../../../../shared/base/text';
import { formatDuration } from '../../../../shared/base/timeText';
import type { WaveTraceLimits } from '../../../../shared/contract/waves';
import type { Problem } from '../../../../shared/model/diagnostics';
import { wholeRunAdvice } from '../../../../shared/model/recording';
import type { WaveTraceRecord } from '../../store/waveTrace';

export const rgpLimits: WaveTraceLimits = {
  extent:
    'Radeon’s tools capture one frame or a range of dispatches, and often stop after some 50 ms or 1,000 dispatches, or when their buffer is full. Take several captures and drop them together to see them on one timeline.',
  withoutCode: 'The tokens name no instruction, and the capture has no code that fits them.',
};

const USUAL_END = { leastNs: 45e6, mostNs: 60e6, dispatches: 1000 };

/** Nothing unless the capture ends where those tools are known to stop. */
export function earlyEndOf({ recorded, dispatchCount, unit, engines }: WaveTraceRecord): Problem | undefined {
  const length = recorded ? recorded.toNs - recorded.fromNs : 0;
  const isUsualLength = unit !== 'cycles' && length > USUAL_END.leastNs && length < USUAL_END.mostNs;
  if (!isUsualLength && dispatchCount !== USUAL_END.dispatches) return undefined;
  const waves = sum(engines, (engine) => engine.waves);
  const held = `${formatDuration(length, unit)}, ${plural(dispatchCount, 'dispatch', 'dispatches')} and ${plural(waves, 'wave')}`;
  const cause = `The capture holds ${held}. That is where Radeon’s tools often stop, so the program probably ran on.`;
  return { code: 'short-capture', cause, remedy: wholeRunAdvice };
}
