import type { View } from '../../core/views';
import { CaptureView } from './CaptureView';

export const captureView = {
  place: 'capture',
  title: 'Capture',
  command: 'Show what the capture holds',
  key: 'Ctrl+8',
  needs: 'capture',
  Page: CaptureView,
  claimWithoutRun: ({ waveTraces }) => (waveTraces.length ? 3 : 0),
} as const satisfies View;
