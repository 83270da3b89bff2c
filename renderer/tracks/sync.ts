// Keeps the timeline's store in step with the capture, the chosen run and the other views.
import { parseCounterTrack } from '../../shared/contract/timeline';
import { trackedCounters } from '../../shared/draw/trackLayout';
import { ask, latestOnly } from '../app/engine';
import { drawnRun, onNewCapture, useApp, type Revealed } from '../app/store';
import { bringIntoView, fitTo, loadSelection, scrollTo, select, uncoverTrack } from './navigate';
import { choicesFor, choicesIn, forgetChoices, restored, savedFor } from './runChoices';
import { chooseTracks, useTimeline } from './store';

const modelSignal = latestOnly();
/** The run that the window was waiting for. Its files land one by one, with nothing to say which is the last. */
let awaitedRun: string | null = null;
let loading: Promise<void> = Promise.resolve();

async function loadModel(run: string): Promise<void> {
  const { capture } = useApp.getState();
  const [signal, isRead] = [modelSignal(), Boolean(capture?.settled && !capture.provisional)];
  const { projected = false } = choicesIn(run).tracks;
  let model = await ask('timeline', { run, projected }, signal);
  const saved = model && capture && isRead ? await savedFor(model, capture.paths) : undefined;
  if (saved && Boolean(saved.tracks.projected) !== projected)
    model = await ask('timeline', { run, projected: !projected }, signal);
  if (!model) return;
  // An engine is told them whenever it lacks them, as after a restart. The capture then changes, and this runs again.
  const offsets = saved?.offsets ?? choicesIn(run).offsets;
  if (JSON.stringify(offsets) !== JSON.stringify(model.offsets)) return ask('setOffsets', { run, offsets });
  const earlier = saved && (await restored(model, saved, signal));
  if (signal.aborted) return;
  const { model: old, details, deleted, showsNotes } = useTimeline.getState();
  const choices = choicesFor(model, earlier, isRead);
  useTimeline.setState({
    ...choices,
    follows: choices.follows && (!isRead || capture?.cancelled || run === awaitedRun),
    details: choices.selected && old?.run === run ? details : null,
    deleted: old?.run === run && old.zeroTicks === model.zeroTicks ? deleted : null,
    showsNotes: showsNotes || Boolean(saved?.notes.some(({ text }) => text)),
    hover: null,
    draft: null,
    highlight: null,
    matchPosition: null,
  });
  // Until the tracks are laid out, their height is not known, and the page itself limits the scrolling.
  if (!earlier) scrollTo(choices.scrollTop);
  if (choices.selected) await loadSelection(choices.selected);
}

export function reloadModel(): void {
  const run = drawnRun(useApp.getState());
  if (run) loading = loadModel(run);
}

/** Resolves when the tracks have the run that the app has chosen. */
export function modelLoaded(): Promise<void> {
  return loading;
}

onNewCapture(() => {
  modelSignal();
  loading = Promise.resolve();
  forgetChoices();
  awaitedRun = null;
  useTimeline.setState(({ size, tracksHeight }) => ({ ...useTimeline.getInitialState(), size, tracksHeight }));
});

async function show({ event, range, highlights }: Revealed): Promise<void> {
  select(null);
  if (range) fitTo(range, highlights ? 0.3 : event ? 1 : 0.04);
  if (highlights) useTimeline.setState({ highlight: range });
  const placed = event && (await loadSelection(event));
  if (placed && highlights) uncoverTrack(placed);
  else if (placed) bringIntoView(placed, true);
}

useTimeline.subscribe(({ model, tracks, offsets }, previous) => {
  const isOutdated = tracks.projected !== previous.tracks.projected || offsets !== previous.offsets;
  if (model && model === previous.model && isOutdated) reloadModel();
});

useApp.subscribe((state, previous) => {
  const { capture, revealed, plotted } = state;
  const run = drawnRun(state);
  if (previous.capture?.settled && !previous.capture.runs.length) awaitedRun = run;
  const isNew = run && capture && (capture !== previous.capture || run !== drawnRun(previous));
  if (isNew) reloadModel();
  const { model } = useTimeline.getState();
  if (model && plotted && plotted !== previous.plotted) {
    chooseTracks((tracks) => ({
      counters: [...new Set([...trackedCounters(model, tracks), plotted.name])],
      hidden: tracks.hidden.filter((key) => parseCounterTrack(key)?.name !== plotted.name),
    }));
  }
  if (revealed && revealed !== previous.revealed) void (isNew ? loading : Promise.resolve()).then(() => show(revealed));
});
