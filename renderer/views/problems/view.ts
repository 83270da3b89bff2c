import { plural } from '../../../shared/base/text';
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
  tab({ diagnostics }) {
    const count = diagnostics.filter(({ severity }) => severity !== 'info').length;
    return count ? { label: `⚠ ${plural(count, 'problem')}`, className: 'warning' } : { label: 'No problems' };
  },
} as const satisfies View;
