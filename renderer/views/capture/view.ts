import { grouping } from '../../../shared/model/grouping';
import { useApp } from '../../core/store';
import type { View } from '../../core/views';
import { CaptureView } from './CaptureView';
import { regroup } from './GroupingChoice';

export const captureView = {
  place: 'capture',
  title: 'Capture',
  command: 'Show what the capture holds',
  key: 'Ctrl+8',
  needs: 'capture',
  Page: CaptureView,
  claimWithoutRun: ({ waveTraces, hasListedKernels }) => (waveTraces.length || hasListedKernels ? 3 : 0),
  saves: {
    read() {
      const chosen = useApp.getState().capture?.grouping;
      return chosen === 'auto' ? undefined : chosen;
    },
    write: (saved) => regroup(grouping.catch('auto').parse(saved)),
    subscribe: (changed) =>
      void useApp.subscribe(({ capture }, previous) => capture?.grouping !== previous.capture?.grouping && changed()),
  },
} as const satisfies View;
