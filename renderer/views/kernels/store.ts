import { create } from 'zustand';
import type { NameStats } from '../../../shared/contract/kernels';
import type { EventKind } from '../../../shared/model/events';
import { onNewCapture, useApp } from '../../core/store';

interface KernelChoices {
  kind: EventKind;
  byGrid: boolean;
  filter: string;
  selected: NameStats | null;
}

export const useKernels = create<KernelChoices>(() => ({ kind: 'kernel', byGrid: false, filter: '', selected: null }));

onNewCapture(() => useKernels.setState(useKernels.getInitialState()));
useApp.subscribe(({ run }, previous) => run !== previous.run && useKernels.setState({ selected: null }));
