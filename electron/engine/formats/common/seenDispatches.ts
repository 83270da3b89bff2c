import type { Problem } from '../../../../shared/model/diagnostics';
import { PagedNumbers } from './pagedNumbers';
import type { EventSink } from './sink';

export const REPLAYED: Problem = {
  code: 'replayed-counters',
  cause:
    'Dispatches were run again for each group of counters. Each counts once, with its first time and the mean of a counter’s values.',
  remedy: 'Nothing needs to be done.',
};

/** The dispatches met so far in a file that has one for each of its counters, or for each of its replays. */
export class SeenDispatches {
  private readonly sink: EventSink;
  private readonly tracks: { starts: PagedNumbers; launches: PagedNumbers }[] = [];

  constructor(sink: EventSink) {
    this.sink = sink;
  }

  /** Whether it is new. An id that comes again with another start is a replay if it has the same name and fields, and else another dispatch. */
  add(track: number, dispatch: number, start: number, name: number, fields: number): boolean {
    const { starts, launches } = (this.tracks[track] ??= { starts: new PagedNumbers(), launches: new PagedNumbers() });
    if (Object.is(starts.get(dispatch), start)) return false;
    const launch = fields * 2 ** 26 + name;
    const isReplay = dispatch > 0 && launches.get(dispatch) === launch;
    starts.set(dispatch, start);
    launches.set(dispatch, launch);
    if (isReplay) this.sink.problem(REPLAYED);
    return !isReplay;
  }
}
