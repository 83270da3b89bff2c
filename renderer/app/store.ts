import { greatest } from 'd3-array';
import { create } from 'zustand';
import { onCycleAxis } from '../../shared/base/axis';
import type { TimeUnit } from '../../shared/base/timeText';
import type { CaptureState, ImportProgress, RunInfo } from '../../shared/contract/capture';
import type { EventRef, Target } from '../../shared/contract/common';
import type { DesktopQuery, Settings } from '../../shared/contract/desktop';
import type { TargetKind } from '../../shared/contract/export';
import type { Recollection } from '../../shared/contract/planner';
import type { Tab } from '../../shared/contract/savedView';
import type { EngineInfo, SampleLink, SampleSet, WaveTraceInfo, WaveTraceLink } from '../../shared/contract/waves';
import type { ThemeName } from '../../shared/draw/theme';
import { errorText } from '../../shared/model/diagnostics';
import { Abandoned, ask } from './engine';

export type { Tab };

/** With `highlights`, the range is what is meant, and the event only its edge. */
export type Revealed = Target & { highlights?: boolean };

export interface Notice {
  text: string;
  tone: 'info' | 'error';
}

export interface PlanRequest extends Pick<Recollection, 'profiler' | 'program' | 'earlierPasses'> {
  /** Empty if it is not known, and null to keep the planner's. */
  arch: string | null;
  counters?: string[];
  metrics?: string[];
  /** Set if it replaces what is ticked instead of adding to it. */
  notes?: string[];
}

interface AppState {
  /** Null while nothing is open. */
  capture: CaptureState | null;
  progress: ImportProgress | null;
  run: string | null;
  /** A run that appeared while another was shown. */
  offeredRun: string | null;
  tab: Tab;
  dialog: 'export' | 'events' | 'report' | 'remote' | 'palette' | 'settings' | 'shortcuts' | null;
  /** Whether a context menu is open. */
  hasMenu: boolean;
  /** The chart or table that a context menu was opened on, while its command lasts. */
  figure: HTMLElement | null;
  notices: Notice[];
  settings: Settings;
  theme: ThemeName;
  /** The keys of the trace and the engine that the user chose for the Waves view. */
  waveTrace: string | null;
  engine: string | null;
  /** The dispatch whose PC samples were asked for. */
  sampled: SampleLink | null;
  /** What another view asks the tracks to show. */
  revealed: Revealed | null;
  /** A counter that another view asks the timeline to give a track. */
  plotted: { name: string } | null;
  /** What another view asks the planner to plan. */
  planned: PlanRequest | null;
  /** A pasted text's file, while the user chooses whether it belongs to the open capture. */
  pasted: string | null;
}

export const useApp = create<AppState>(() => ({
  capture: null,
  progress: null,
  run: null,
  offeredRun: null,
  tab: 'timeline',
  dialog: null,
  hasMenu: false,
  figure: null,
  notices: [],
  settings: { theme: 'system', recent: [] },
  theme: 'light',
  waveTrace: null,
  engine: null,
  sampled: null,
  revealed: null,
  plotted: null,
  planned: null,
  pasted: null,
}));

export function currentRun({ capture, run }: AppState): RunInfo | undefined {
  return capture?.runs.find(({ key }) => key === run);
}

export function useUnit(): TimeUnit {
  return useApp((state) => currentRun(state)?.unit ?? 'ns');
}

/** The Waves view's picker lists PC samples after the traces. */
export function currentSamples({ capture, waveTrace }: AppState): SampleSet | undefined {
  return capture?.sampleSets.find(
    ({ key }) => key === waveTrace || (!capture.waveTraces.length && !capture.sampleSets.some((set) => set.key === waveTrace)),
  );
}

export function currentTrace(state: AppState): WaveTraceInfo | undefined {
  const { capture, waveTrace, run } = state;
  const waveTraces = currentSamples(state) ? [] : (capture?.waveTraces ?? []);
  return waveTraces.find(({ key }) => key === waveTrace) ?? waveTraces.find((other) => other.run === run) ?? waveTraces.at(0);
}

/** Unless one was chosen, the first that has the most to show. */
export function currentEngine(state: AppState): EngineInfo | undefined {
  const engines = currentTrace(state)?.engines ?? [];
  return (
    engines.find(({ run }) => run === state.engine) ??
    greatest(engines, ({ waves, detailedWaves }) => Math.sign(waves) + Math.sign(detailedWaves))
  );
}

/** The key of what the tracks draw: a run, or in the Waves view a shader engine. */
export function drawnRun(state: AppState): string | null {
  return (state.tab === 'waves' ? currentEngine(state)?.run : state.run) ?? null;
}

export function hasTracks(tab: Tab): boolean {
  return tab === 'timeline' || tab === 'waves';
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
  useApp.setState({ tab: 'timeline', revealed: { event: { track, row, startTicks } } });
}

export function revealTarget({ event, range }: Target): void {
  if (event ?? range) useApp.setState({ tab: 'timeline', revealed: { event, range, highlights: range !== undefined } });
}

export function revealInWaves({ run, event, cycles }: WaveTraceLink): void {
  const revealed = { event, range: cycles && onCycleAxis(cycles) };
  const waveTrace = useApp.getState().capture?.waveTraces.find(({ engines }) => engines.some((engine) => engine.run === run));
  useApp.setState({ tab: 'waves', waveTrace: waveTrace?.key ?? null, engine: run, revealed });
}

export function plot(name: string): void {
  useApp.setState({ tab: 'timeline', plotted: { name } });
}

export function planFor(planned: PlanRequest): void {
  useApp.setState({ tab: 'planner', planned });
}

/** Asks where, and writes there unless that would harm a capture. */
export async function saveFile(
  name: string,
  format: DesktopQuery<'chooseTarget'>['format'],
  kind: TargetKind,
  content: string | Uint8Array,
): Promise<void> {
  const path = await window.desktop.request('chooseTarget', { name, format });
  if (!path) return;
  const refused = await ask('checkTarget', { path, kind });
  if (refused) return notify(refused.refusal, 'error');
  await window.desktop.request(
    'saveChosen',
    typeof content === 'string' ? new TextEncoder().encode(content) : new Uint8Array(content),
  );
  notify(`Saved ${path}`);
}

/** Calls back when something else is opened, so that a view can drop its choices. */
export function onNewCapture(reset: () => void): void {
  useApp.subscribe(({ capture }, previous) => {
    // Adding a log or definitions leaves it the same capture.
    const grew = previous.capture?.paths.every((path, index) => capture?.paths[index] === path);
    if (capture !== previous.capture && !grew) reset();
  });
}
