import { matrixChoices } from '../../../shared/contract/counters';
import type { View } from '../../core/views';
import { CountersView } from './CountersView';
import { countersPicture, MATRIX_TITLE, useCounters } from './store';

export const countersView = {
  place: 'counters',
  title: 'Counters',
  command: 'Show counters',
  key: 'Ctrl+2',
  needs: 'nothing',
  Page: CountersView,
  claimWithoutRun: ({ tellsOfCounters }) => Number(tellsOfCounters),
  sheet: { title: MATRIX_TITLE, content: countersPicture },
  saves: {
    read: () => useCounters.getState().choices,
    write: (saved) => useCounters.setState({ choices: matrixChoices.partial().parse(saved ?? {}) }),
    subscribe: (changed) => void useCounters.subscribe(changed),
  },
} as const satisfies View;
