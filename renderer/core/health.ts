import type { CaptureState } from '../../shared/contract/capture';
import type { Doubt, Health } from '../../shared/contract/health';
import { worstFirst } from '../../shared/model/diagnostics';
import { ask, latestOnly } from './engine';
import { useApp } from './store';

// Checks the chosen run in the background, and gives the one list of problems that every place shows.
const healthSignal = latestOnly();

async function check(): Promise<void> {
  const { capture, run } = useApp.getState();
  const signal = healthSignal();
  useApp.setState({ health: null });
  if (!capture?.settled || capture.provisional) return;
  const health = run ? await ask('health', { run }, signal) : null;
  useApp.setState({ health: health ?? { doubts: [], hasHoles: false } });
}

export function keepChecking(): void {
  useApp.subscribe(({ capture, run }, previous) => {
    if (capture !== previous.capture || run !== previous.run) queueMicrotask(() => void check());
  });
}

export function problemsOf(capture: CaptureState, health: Health | null): Doubt[] {
  return worstFirst([...capture.diagnostics, ...(health?.doubts ?? [])]);
}
