import { gapsOfCause, idleFor, stakeOf } from './gapRule';
import type { Rule } from './rule';

export const codeLoads: Rule = {
  id: 'code-loads',
  about: 'idling',
  find({ context, gaps }) {
    const load = gapsOfCause(gaps, 'load');
    return {
      title: 'Code objects are loaded on the way',
      ...stakeOf(context, load, () => 'load'),
      evidence: `${idleFor(load)}, while the launching thread loaded or compiled code.`,
      nextStep: 'This happens at a kernel’s first use. Warm up before you measure, or select a later range.',
    };
  },
};
