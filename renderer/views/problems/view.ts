import { plural } from '../../../shared/base/text';
import { isProblem } from '../../../shared/model/diagnostics';
import { problemsOf } from '../../core/health';
import type { View } from '../../core/views';
import { ProblemsView } from './ProblemsView';

export const problemsView = {
  place: 'problems',
  title: 'Problems',
  command: 'Show problems and files',
  key: 'Ctrl+6',
  needs: 'capture',
  Page: ProblemsView,
  // A log of a failed decoding says more here than in the matrix.
  claimWithoutRun: ({ tellsOfCounters, diagnostics }) =>
    tellsOfCounters && diagnostics.some(({ code }) => code === 'decode-failed') ? 2 : 0,
  tab(capture, health) {
    const count = problemsOf(capture, health).filter(isProblem).length;
    if (count) return { label: `⚠ ${plural(count, 'problem')}`, className: 'warning' };
    return { label: health ? 'No problems' : 'Checking…', className: 'steady' };
  },
} as const satisfies View;
