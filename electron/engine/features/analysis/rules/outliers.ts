import { formatDuration } from '../../../../../shared/base/timeText';
import type { Rule } from './rule';
import { dispatchesOf, isTunable, shapeRule } from './shapeRule';

export const outliers: Rule = shapeRule({
  id: 'outliers',
  title: 'Some dispatches take far longer than their like',
  test: (shape) =>
    isTunable(shape) && {
      calls: shape.outliers,
      ns: shape.excessNs,
      text: `up to ${formatDuration(shape.maxNs)}, where the median is ${formatDuration(shape.medianNs)}`,
    },
  evidence: (calls, ns, names) =>
    `With the same launch shape, ${dispatchesOf(calls, names)} took ${formatDuration(ns)} more than the median.`,
  nextStep: 'Look at what ran beside and before them: a first use, page migration, another process, or other input.',
});
