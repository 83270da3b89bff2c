import { useApp } from '../../core/store';
import type { View } from '../../core/views';
import { waveTracks } from './store';
import { PLACE, useSubject } from './subject';
import { WavesView } from './WavesView';

export const wavesView = {
  place: PLACE,
  title: 'Waves',
  command: 'Show waves and instructions',
  key: 'Ctrl+7',
  needs: 'capture',
  Page: WavesView,
  isRelevant: ({ waveTraces, sampleSets }) => waveTraces.length + sampleSets.length > 0,
  // PC samples, and totals by instruction, show nowhere else.
  claimWithoutRun: ({ waveTraces, sampleSets }) =>
    sampleSets.length || waveTraces.some(({ recorded }) => recorded === null) ? 4 : 0,
  show({ item, range }) {
    if (item?.type === 'samples') useSubject.setState({ source: item.samples.set, sampled: item.samples });
    if (item?.type !== 'shader engine') return;
    const owner = useApp.getState().capture?.waveTraces.find(({ engines }) => engines.some(({ run }) => run === item.run));
    useSubject.setState({ source: owner?.key ?? null, engine: item.run });
    if (item.event ?? range) void waveTracks.show({ event: item.event, range }, false);
  },
  bookmark() {
    const { source, engine } = useSubject.getState();
    const restoreTracks = waveTracks.bookmark();
    return () => {
      useSubject.setState({ source, engine });
      return restoreTracks();
    };
  },
} as const satisfies View;
