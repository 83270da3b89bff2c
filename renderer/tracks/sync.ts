// Keeps the timeline's store in step with the capture, the chosen run and the other views.
import { parseCounterTrack, type TimelineModel } from '../../shared/contract/timeline';
import { trackedCounters } from '../../shared/draw/trackLayout';
import { Axis, type TimeRange } from '../../shared/time/axis';
import { padded } from '../../shared/time/navigation';
import { ask, latestOnly } from '../app/engine';
import { drawnRun, onNewCapture, useApp, type Revealed } from '../app/store';
import { bringIntoView, fitTo, loadSelection, scrollTo, select, uncoverTrack } from './navigate';
import { chooseTracks, freshChoices, useTimeline, type RunChoices } from './store';

const modelSignal = latestOnly();
const choicesByRun = new Map<string, RunChoices>();
/** The run that the window was waiting for. Its files land one by one, with nothing to say which is the last. */
let awaitedRun: string | null = null;

/** A file that lands can move the run's zero. What the user chose stays on the same recorded times. */
function carriedOver(choices: RunChoices, model: TimelineModel): RunChoices {
  const old = choices.model;
  // Captures are microseconds long and seconds apart, so they are specks unless the stretches between them are folded.
  const foldGaps = choices.foldGaps || (model.unrecorded.length > 0 && !old?.unrecorded.length);
  if (!old) return { ...choices, model, foldGaps };
  const shiftNs = old.hostsUnaligned || model.hostsUnaligned ? 0 : Number(BigInt(old.zeroTicks) - BigInt(model.zeroTicks));
  const shifted = ({ fromNs, toNs }: TimeRange): TimeRange => ({ fromNs: fromNs + shiftNs, toNs: toNs + shiftNs });
  const oldExtent = shifted(old.extent);
  const wasReplaced = oldExtent.fromNs > model.extent.toNs || oldExtent.toNs < model.extent.fromNs;
  if (wasReplaced) return { ...freshChoices, tracks: choices.tracks, search: choices.search, foldGaps, model };
  const { range, marks, selected } = choices;
  const staysFitted = choices.follows || (shiftNs === 0 && old.spanNs === model.spanNs);
  const view = choices.view ?? (staysFitted ? null : padded({ fromNs: old.fromNs, toNs: old.spanNs }, 0, new Axis()));
  return {
    ...choices,
    model,
    foldGaps,
    view: view && shifted(view),
    range: range && shifted(range),
    marks: marks.map(shifted),
    selected: selected && { ...selected, startNs: selected.startNs + shiftNs },
  };
}

function tracksIn(run: string): RunChoices['tracks'] {
  const state = useTimeline.getState();
  return (state.model?.run === run ? state : (choicesByRun.get(run) ?? freshChoices)).tracks;
}

async function loadModel(run: string, complete: boolean): Promise<void> {
  const model = await ask('timeline', { run, projected: tracksIn(run).projected }, modelSignal());
  if (!model) return;
  const {
    model: old,
    view,
    follows,
    tracks,
    scrollTop,
    selected,
    range,
    marks,
    foldGaps,
    search,
    details,
  } = useTimeline.getState();
  if (old) choicesByRun.set(old.run, { model: old, view, follows, tracks, scrollTop, selected, range, marks, foldGaps, search });
  const choices = carriedOver(choicesByRun.get(run) ?? freshChoices, model);
  useTimeline.setState({
    ...choices,
    follows: choices.follows && !complete,
    details: choices.selected && old?.run === run ? details : null,
    hover: null,
    draft: null,
    highlight: null,
    matchPosition: null,
  });
  scrollTo(choices.scrollTop);
  if (choices.selected) await loadSelection(choices.selected);
}

onNewCapture(() => {
  choicesByRun.clear();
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

useTimeline.subscribe(({ model, tracks }, previous) => {
  if (model && model === previous.model && tracks.projected !== previous.tracks.projected) void loadModel(model.run, false);
});

useApp.subscribe((state, previous) => {
  const { capture, revealed, plotted } = state;
  const run = drawnRun(state);
  if (previous.capture?.settled && !previous.capture.runs.length) awaitedRun = run;
  const isNew = run && capture && (capture !== previous.capture || run !== drawnRun(previous));
  const loading = isNew && loadModel(run, capture.settled && !capture.provisional && !capture.cancelled && run !== awaitedRun);
  const { model } = useTimeline.getState();
  if (model && plotted && plotted !== previous.plotted) {
    chooseTracks((tracks) => ({
      counters: [...new Set([...trackedCounters(model, tracks), plotted.name])],
      hidden: tracks.hidden.filter((key) => parseCounterTrack(key)?.name !== plotted.name),
    }));
  }
  if (revealed && revealed !== previous.revealed) void Promise.resolve(loading).then(() => show(revealed));
});
