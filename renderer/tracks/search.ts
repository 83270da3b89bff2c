import { ask, latestOnly } from '../app/engine';
import { goTo } from './navigate';
import { useTimeline, viewOf } from './store';

/** Typing and zooming come in bursts, and each search reads every event. */
const QUIET_MS = 120;
const [runSignal, viewSignal] = [latestOnly(), latestOnly()];

function afterQuiet(signal: AbortSignal, action: () => Promise<void>): void {
  setTimeout(() => void (signal.aborted || action()), QUIET_MS);
}

useTimeline.subscribe((state, previous) => {
  const { model, view, search } = state;
  const text = search.trim();
  const changed = text !== previous.search.trim() || model !== previous.model;
  if (changed) {
    const signal = runSignal();
    if (state.runHits || state.viewHits || state.matchPosition)
      useTimeline.setState({ runHits: null, viewHits: null, matchPosition: null });
    if (model && text)
      afterQuiet(signal, async () =>
        useTimeline.setState({ runHits: await ask('search', { run: model.run, text, range: model.extent }, signal) }),
      );
  }
  if (changed || view !== previous.view) {
    const signal = viewSignal();
    if (model && text && view)
      afterQuiet(signal, async () =>
        useTimeline.setState({ viewHits: await ask('search', { run: model.run, text, range: view }, signal) }),
      );
  }
});

export async function stepSearch(direction: 1 | -1): Promise<void> {
  const state = useTimeline.getState();
  const { model, selected, search } = state;
  if (!model || !search.trim()) return;
  const { fromNs, toNs } = viewOf(state);
  const step = await ask('searchStep', {
    run: model.run,
    text: search.trim(),
    after: selected ?? undefined,
    fromNs: direction > 0 ? fromNs : toNs,
    direction,
  });
  if (!step || useTimeline.getState().search !== search) return;
  goTo(step.event, true);
  useTimeline.setState({ matchPosition: step.position });
}
