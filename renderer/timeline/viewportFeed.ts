import type { Folds, TimeScale } from '../../shared/base/axis';
import type { LaneRef, TimelineModel, ViewportReply } from '../../shared/contract/timeline';
import { gridFor } from '../../shared/draw/lanes';
import { ask } from '../core/engine';
import { showFailure } from '../core/notices';

export interface Wanted {
  model: TimelineModel;
  scale: TimeScale;
  lanes: LaneRef[];
  search: string;
}

/** Fetches the slices around a view. One request is in flight at a time, so a fast zoom skips the views in between. */
export class ViewportFeed {
  private readonly margin: number;
  private readonly arrived: () => void;
  private last?: { wanted: Wanted; reply: ViewportReply | null };
  private fetching = false;

  constructor(margin: number, arrived: () => void) {
    this.margin = margin;
    this.arrived = arrived;
  }

  /** The last reply, if it can be drawn for this view. A better one is fetched unless it is exact. */
  replyFor(wanted: Wanted): { reply: ViewportReply | null; exact: boolean } {
    const exact = this.covers(wanted);
    if (!exact && !this.fetching) void this.fetch(wanted);
    const old = this.last?.wanted;
    const sameAxis =
      old?.model.run === wanted.model.run &&
      old.model.zeroTicks === wanted.model.zeroTicks &&
      sameFolds(old.scale.axis.folds, wanted.scale.axis.folds);
    return { reply: sameAxis ? (this.last?.reply ?? null) : null, exact };
  }

  private covers({ model, scale, lanes, search }: Wanted): boolean {
    const old = this.last?.wanted;
    if (old?.model !== model || old.search !== search || old.scale.axis !== scale.axis || old.scale.width !== scale.width)
      return false;
    const sameZoom = Math.abs(old.scale.nsPerPixel / scale.nsPerPixel - 1) < 1e-4;
    const panned = Math.abs(old.scale.fromPosition - scale.fromPosition) / (scale.nsPerPixel * scale.width);
    const had = new Set(old.lanes.map(({ track, lane }) => `${track} ${lane}`));
    return sameZoom && panned <= this.margin / 2 && lanes.every(({ track, lane }) => had.has(`${track} ${lane}`));
  }

  private async fetch(wanted: Wanted): Promise<void> {
    const { model, scale, lanes, search } = wanted;
    this.fetching = true;
    const reply = await ask('viewport', {
      run: model.run,
      grid: gridFor(scale, this.margin),
      folds: scale.axis.folds,
      lanes,
      search,
    }).catch((error: unknown) => {
      showFailure(error);
      return null;
    });
    this.last = { wanted, reply: reply ?? (this.last?.wanted.model === model ? this.last.reply : null) };
    this.fetching = false;
    this.arrived();
  }
}

function sameFolds(a: Folds, b: Folds): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
