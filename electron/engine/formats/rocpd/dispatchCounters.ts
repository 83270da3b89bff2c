import { REPLAYED } from '../common/seenDispatches';
import type { Sink } from '../common/sink';

/** What a database says of a dispatch. `waves` is what its grid needs, if that is known. */
export interface CountedDispatch {
  track: number;
  dispatch: number;
  waves: number;
}

interface Total {
  sum: number;
  rows: number;
  /** How many unbroken runs its rows form. */
  runs: number;
}

/**
 * Adds up a counter's hardware instances, which are a row each. If a dispatch was replayed, the rows of all replays hang on it, and none
 * says which replay it is of. A counter that several replays collected then shows as several runs of rows, or as too many waves.
 */
export class DispatchCounters {
  private readonly sink: Sink;
  private readonly totals = new Map<string, Total>();
  private current?: CountedDispatch;
  private lastName?: string;

  constructor(sink: Sink) {
    this.sink = sink;
  }

  /** The rows of one dispatch must come together, in the order in which they were written. */
  add(counted: CountedDispatch, name: string, value: number): void {
    if (counted.dispatch !== this.current?.dispatch || counted.track !== this.current.track) this.finish();
    this.current = counted;
    const total = this.totals.get(name) ?? { sum: 0, rows: 0, runs: 0 };
    this.totals.set(name, total);
    total.sum += value;
    total.rows++;
    if (name !== this.lastName) total.runs++;
    this.lastName = name;
  }

  finish(): void {
    const { sink, totals, current } = this;
    if (!current) return;
    // Replays are made for counters that do not fit together, so some counter is in only one of them.
    const showsReplays = [...totals.values()].some(({ runs }) => runs === 1);
    for (const [name, { sum, rows, runs }] of totals) {
      const byWaves = /^SQ_WAVES(_sum)?$/.test(name) ? sum / current.waves : NaN;
      const byRuns = showsReplays ? runs : 1;
      const replays = [byWaves, byRuns].find((count) => Number.isInteger(count) && count > 1 && rows % count === 0) ?? 1;
      if (replays > 1) sink.problem(REPLAYED);
      sink.counters.add(current.track, current.dispatch, name, sum / replays);
    }
    totals.clear();
    this.current = this.lastName = undefined;
  }
}
