import { ask, latestOnly } from '../core/engine';
import { goTo } from './navigate';
import { viewOf, type TrackStore } from './store';

/** Typing and zooming come in bursts, and each search reads every event. */
const QUIET_MS = 120;

function afterQuiet(signal: AbortSignal, action: () => Promise<void>): void {
  setTimeout(() => void (signal.aborted || action()), QUIET_MS);
}

/** Keeps a store's matches in step with its search and its view. */
export function followSearch(store: TrackStore): void {
  const runSignal = latestOnly();
  const viewSignal = latestOnly();
  store.subscribe((state, previous) => {
    const { model, view, search } = state;
    const text = search.trim();
    const changed = text !== previous.search.trim() || model !== previous.model;
    if (changed) {
      const signal = runSignal();
      if (state.runHits || state.viewHits || state.matchPosition)
        store.setState({ runHits: null, viewHits: null, matchPosition: null });
      if (model && text)
        afterQuiet(signal, async () =>
          store.setState({ runHits: await ask('search', { run: model.run, text, range: model.extent }, signal) }),
        );
    }
    if (changed || view !== previous.view) {
      const signal = viewSignal();
      if (model && text && view)
        afterQuiet(signal, async () =>
          store.setState({ viewHits: await ask('search', { run: model.run, text, range: view }, signal) }),
        );
    }
  });
}

export async function stepSearch(store: TrackStore, direction: 1 | -1): Promise<void> {
  const state = store.getState();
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
  if (!step || store.getState().search !== search) return;
  goTo(store, step.event, true);
  store.setState({ matchPosition: step.position });
}
