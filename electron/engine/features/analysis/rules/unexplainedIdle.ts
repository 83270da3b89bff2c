import { sum } from 'd3-array';
import { formatShare } from '../../../../../shared/base/text';
import { recordCommands } from '../../../../../shared/model/recording';
import { perRun } from '../../../query/context';
import { gapsOfCause, idleFor, stakeOf } from './gapRule';
import type { Rule } from './rule';

const hasCallsIn = perRun(({ run }) => run.tracks.some(({ stored }) => stored.kind === 'hip' || stored.kind === 'hsa'));

export const unexplainedIdle: Rule = {
  id: 'unexplained-idle',
  about: 'idling',
  find({ context, gaps }) {
    const unknown = gapsOfCause(gaps, 'unknown');
    const hasCalls = hasCallsIn(context);
    return {
      title: 'Idle time that this capture cannot explain',
      ...stakeOf(context, unknown, () => 'unknown'),
      evidence: `${idleFor(unknown)}, before work with no usable launch, or where the recording is incomplete.${unknown.count > unknown.top.length ? ` The ${unknown.top.length} longest make up ${formatShare(sum(unknown.top, ({ ns }) => ns) / unknown.totalNs)} of that.` : ''}`,
      nextStep: hasCalls
        ? 'Select a range without these gaps. If launches lack their work, record a shorter stretch, or with larger buffers.'
        : 'The capture has no HIP calls, so it cannot say what the host did. Record them too:',
      command: hasCalls ? undefined : recordCommands.trace,
    };
  },
};
