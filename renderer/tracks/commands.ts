import { least } from 'd3-array';
import { burstsOf, neighbourBurst } from '../../shared/base/navigation';
import type { CommandId } from '../../shared/contract/commands';
import { defaultTrackChoices } from '../../shared/draw/trackLayout';
import { ask } from '../app/engine';
import { notify, reportFailure } from '../app/store';
import { toggled } from '../ui/widgets';
import { fitTo, goTo, loadSelection, move, rangeOf, select, selectRange } from './navigate';
import { toggleMark, writeNote } from './notes';
import { stepSearch } from './search';
import { chooseTracks, placementOf, useTimeline, viewOf } from './store';

type Direction = 1 | -1;

let steps: Promise<unknown> = Promise.resolve();

/** Each step starts from where the last one ended, so quick key presses wait their turn. */
function inTurn(step: (direction: Direction) => Promise<void>, direction: Direction): () => void {
  return () => void (steps = steps.then(() => step(direction)).catch(reportFailure));
}

function shownTracks(): string[] {
  const layout = placementOf(useTimeline.getState())?.layout;
  return [...(layout?.pinned ?? []), ...(layout?.scrolling ?? [])].filter(({ type }) => type === 'track').map(({ key }) => key);
}

async function stepEvent(direction: Direction): Promise<void> {
  const state = useTimeline.getState();
  const { model, selected } = state;
  const track = selected?.track ?? shownTracks()[0];
  if (!model || !track) return;
  const edgeNs = viewOf(state)[direction > 0 ? 'fromNs' : 'toNs'];
  goTo(
    await ask('neighbour', {
      run: model.run,
      track,
      fromNs: selected?.startNs ?? edgeNs,
      row: selected?.row ?? -direction * 2 ** 32,
      direction,
    }),
  );
}

async function stepTrack(direction: Direction): Promise<void> {
  const { model, selected } = useTimeline.getState();
  if (!model || !selected) return stepEvent(1);
  const tracks = shownTracks();
  const track = tracks[tracks.indexOf(selected.track) + direction];
  if (!track) return;
  const around = await Promise.all(
    ([1, -1] as const).map((side) =>
      ask('neighbour', { run: model.run, track, fromNs: selected.startNs, row: -1, direction: side }),
    ),
  );
  goTo(
    least(
      around.filter((event) => event !== null),
      ({ startNs, durationNs }) => Math.max(0, startNs - selected.startNs, selected.startNs - startNs - durationNs),
    ),
  );
}

async function stepLaunch(direction: Direction): Promise<void> {
  const { selected } = useTimeline.getState();
  if (!selected) return;
  if (useTimeline.getState().details?.event !== selected) await loadSelection(selected);
  const [from, to] = direction > 0 ? [0, 1] : [1, 0];
  goTo(
    useTimeline
      .getState()
      .details?.launch.arrows.find((arrow) => arrow[from].track === selected.track && arrow[from].row === selected.row)?.[to],
  );
}

function stepBurst(direction: Direction): void {
  const state = useTimeline.getState();
  const burst =
    state.model && neighbourBurst(burstsOf(state.model.folds, state.model.spanNs, state.model.fromNs), viewOf(state), direction);
  if (burst) fitTo(burst, 0.04);
  else notify(`There is no ${direction > 0 ? 'later' : 'earlier'} burst of work.`);
}

function fit(): void {
  const { selected, range } = useTimeline.getState();
  const target = range ?? (selected && rangeOf(selected));
  if (target) fitTo(target, 0.1);
  else useTimeline.setState({ view: null });
}

function toggleTrack(list: 'pinned' | 'hidden'): void {
  const { selected } = useTimeline.getState();
  if (selected) chooseTracks((choices) => ({ [list]: toggled(choices[list], selected.track) }));
}

async function selectedName(): Promise<string | undefined> {
  const { selected, details } = useTimeline.getState();
  if (selected && details?.event !== selected) await loadSelection(selected);
  const { name, demangled = name } = useTimeline.getState().details ?? {};
  return demangled;
}

async function copyName(): Promise<void> {
  const name = await selectedName();
  if (name === undefined) return;
  await window.desktop.request('copyText', name);
  notify('The name is on the clipboard.');
}

function clearSelection(): void {
  const { selected, range } = useTimeline.getState();
  if (selected || range) select(null);
  else useTimeline.setState({ search: '' });
}

export const timelineCommands = {
  nextMatch: inTurn(stepSearch, 1),
  previousMatch: inTurn(stepSearch, -1),
  nextEvent: inTurn(stepEvent, 1),
  previousEvent: inTurn(stepEvent, -1),
  trackBelow: inTurn(stepTrack, 1),
  trackAbove: inTurn(stepTrack, -1),
  followLaunch: inTurn(stepLaunch, 1),
  followLaunchBack: inTurn(stepLaunch, -1),
  nextBurst: () => stepBurst(1),
  previousBurst: () => stepBurst(-1),
  zoomIn: () => move({ zoom: 0.5 }),
  zoomOut: () => move({ zoom: 2 }),
  panLeft: () => move({ pan: -0.25 }),
  panRight: () => move({ pan: 0.25 }),
  fit,
  fitRun: () => useTimeline.setState({ view: null }),
  project: () => chooseTracks(({ projected }) => ({ projected: !projected })),
  foldGaps: () => useTimeline.setState(({ foldGaps }) => ({ foldGaps: !foldGaps })),
  selectView: () => selectRange(viewOf(useTimeline.getState())),
  mark: toggleMark,
  note: writeNote,
  showNotes: () => useTimeline.setState(({ showsNotes }) => ({ showsNotes: !showsNotes })),
  pinTrack: () => toggleTrack('pinned'),
  hideTrack: () => toggleTrack('hidden'),
  resetTracks: () => useTimeline.setState({ tracks: defaultTrackChoices }),
  copyName,
  searchName: async () => useTimeline.setState({ search: (await selectedName()) ?? '' }),
  clearSelection,
} satisfies Partial<Record<CommandId, () => void>>;
