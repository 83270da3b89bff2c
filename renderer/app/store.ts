import { create } from 'zustand';
import type { CaptureState, ImportProgress, RunInfo } from '../../shared/contract/capture';
import type { Settings } from '../../shared/contract/desktop';
import type { EventRef } from '../../shared/contract/events';
import type { ThemeName } from '../../shared/draw/theme';
import { errorText } from '../../shared/model/diagnostics';
import { Abandoned } from './engine';

export type Tab = 'timeline' | 'counters' | 'kernels' | 'problems';

export interface Notice {
  text: string;
  tone: 'info' | 'error';
}

interface AppState {
  /** Null while nothing is open. */
  capture: CaptureState | null;
  progress: ImportProgress | null;
  run: string | null;
  /** A run that appeared while another was shown. */
  offeredRun: string | null;
  tab: Tab;
  dialog: 'export' | 'palette' | 'shortcuts' | null;
  notices: Notice[];
  settings: Settings;
  theme: ThemeName;
  /** An event that another view asks the timeline to show. */
  revealed: EventRef | null;
}

export const useApp = create<AppState>(() => ({
  capture: null,
  progress: null,
  run: null,
  offeredRun: null,
  tab: 'timeline',
  dialog: null,
  notices: [],
  settings: { theme: 'system', recent: [] },
  theme: 'light',
  revealed: null,
}));

export function currentRun({ capture, run }: AppState): RunInfo | undefined {
  return capture?.runs.find(({ key }) => key === run);
}

const INFO_LIFETIME_MS = 5000;

export function dismiss(notice: Notice): void {
  useApp.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));
}

/** An error stays until it is dismissed. */
export function notify(text: string, tone: Notice['tone'] = 'info'): void {
  const notice = { text, tone };
  useApp.setState(({ notices }) => ({ notices: [...notices.filter((other) => other.text !== text).slice(-2), notice] }));
  if (tone === 'info') setTimeout(() => dismiss(notice), INFO_LIFETIME_MS);
}

export function reportFailure(error: unknown): void {
  if (!(error instanceof Abandoned)) notify(`That did not work: ${errorText(error)}`, 'error');
}

export function reveal({ track, row, startTicks }: EventRef): void {
  useApp.setState({ tab: 'timeline', revealed: { track, row, startTicks } });
}

/** Calls back when something else is opened, so that a view can drop its choices. */
export function onNewCapture(reset: () => void): void {
  useApp.subscribe(({ capture }, previous) => {
    if (capture?.paths.join('\0') !== previous.capture?.paths.join('\0')) reset();
  });
}
