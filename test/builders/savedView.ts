import { emptyView, type SavedView } from '../../shared/contract/savedView';
import type { TimelineModel } from '../../shared/contract/timeline';
import { defaultTrackChoices } from '../../shared/draw/trackLayout';
import { saveRun, type Choices } from '../../shared/present/savedRuns';

export function viewOf(model: TimelineModel, choices: Partial<Choices> = {}): SavedView {
  const nothing = {
    view: null,
    range: null,
    selected: null,
    tracks: defaultTrackChoices,
    scrollTop: 0,
    foldGaps: false,
    search: '',
    notes: [],
    offsets: [],
  };
  return { ...emptyView, runs: [saveRun(model, { ...nothing, ...choices })] };
}
