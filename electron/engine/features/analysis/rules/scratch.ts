import { formatBytes } from '../../../../../shared/base/text';
import type { Rule } from './rule';
import { dispatchesOf, isTunable, shapeRule } from './shapeRule';

export const scratch: Rule = shapeRule({
  id: 'scratch',
  title: 'Kernels use scratch memory',
  test: (shape) =>
    isTunable(shape) &&
    Boolean(shape.fields.scratchBytes) && {
      calls: shape.calls,
      ns: shape.totalNs,
      text: `${formatBytes(shape.fields.scratchBytes ?? 0)} of scratch for each work-item`,
    },
  evidence: (calls, _, names) =>
    `Scratch lies in global memory, and is used by ${dispatchesOf(calls, names)}. All their time is given; the capture does not say how much of it scratch costs.`,
  nextStep:
    'Compile with -Rpass-analysis=kernel-resource-usage to see spills. Set __launch_bounds__, use smaller tiles, and avoid local arrays with a variable index.',
});
