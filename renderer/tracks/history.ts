// Back and forward through the views that the user has had.
import { create } from 'zustand';
import type { TimeRange } from '../../shared/base/axis';
import { shifted } from '../../shared/present/savedRuns';
import { chooseRun } from '../app/capture';
import { drawnRun, onNewCapture, useApp, type Tab } from '../app/store';
import { useTimeline } from './store';
import { modelLoaded } from './sync';

/** A zoom or a drag is many small changes, and one step. */
const PAUSE_MS = 400;
const MOST_STEPS = 200;

interface Place {
  tab: Tab;
  run: string | null;
  waveTrace: string | null;
  engine: string | null;
  /** Absent while the tracks are loading. */
  shown?: { view: TimeRange | null; scrollTop: number; zeroTicks: string };
}

export const useHistory = create<{ earlier: Place[]; later: Place[] }>(() => ({ earlier: [], later: [] }));

function placeNow(): Place {
  const { tab, run, waveTrace, engine } = useApp.getState();
  const { model, view, scrollTop } = useTimeline.getState();
  const isShown = model && model.run === drawnRun(useApp.getState());
  return { tab, run, waveTrace, engine, shown: isShown ? { view, scrollTop, zeroTicks: model.zeroTicks } : undefined };
}

let current = placeNow();
let changedAt = 0;
let isTravelling = false;

function noteChange(isStep: boolean, isGesture: boolean): void {
  if (isStep && !isTravelling) {
    if (!isGesture || performance.now() - changedAt > PAUSE_MS)
      useHistory.setState(({ earlier }) => ({ earlier: [...earlier.slice(1 - MOST_STEPS), current], later: [] }));
    changedAt = performance.now();
  }
  current = placeNow();
}

export async function travel(from: 'earlier' | 'later'): Promise<void> {
  const [history, to] = [useHistory.getState(), from === 'earlier' ? 'later' : 'earlier'] as const;
  const place = history[from].at(-1);
  if (!place) return;
  useHistory.setState({ [from]: history[from].slice(0, -1), [to]: [...history[to], current] });
  const { tab, run, waveTrace, engine, shown } = place;
  isTravelling = true;
  try {
    const { capture, run: shownRun } = useApp.getState();
    if (run && run !== shownRun && capture?.runs.some(({ key }) => key === run)) chooseRun(run);
    useApp.setState({ tab, waveTrace, engine });
    await modelLoaded();
    const { model } = useTimeline.getState();
    if (!shown || !model || useApp.getState().run !== run) return;
    const view = shown.view && shifted(shown.view, Number(BigInt(shown.zeroTicks) - BigInt(model.zeroTicks)));
    useTimeline.setState({ view, scrollTop: shown.scrollTop, hover: null });
  } finally {
    [isTravelling, changedAt] = [false, 0];
  }
}

onNewCapture(() => useHistory.setState({ earlier: [], later: [] }));

useApp.subscribe((state, previous) => {
  const moved = state.tab !== previous.tab || drawnRun(state) !== drawnRun(previous);
  // What opening a capture does by itself is no step.
  noteChange(
    moved &&
      state.capture === previous.capture &&
      Boolean(state.capture?.settled) &&
      Boolean(state.run) === Boolean(previous.run),
    false,
  );
});

useTimeline.subscribe(({ view, model, scrollTop }, previous) => {
  if (view !== previous.view || model !== previous.model || scrollTop !== previous.scrollTop)
    noteChange(view !== previous.view && model === previous.model, true);
});
