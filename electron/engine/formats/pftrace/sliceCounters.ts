import { cutEnd, printable } from '../../../../shared/base/text';
import type { Sink } from '../common/sink';

interface Alike {
  value: number;
  grids: Set<string | undefined>;
  dispatches: [track: number, dispatch: number][];
}

/** `rocpd convert` can write a counter's sum over all dispatches on each of them. So values are held back while they are all the same. */
export class SliceCounters {
  private readonly sink: Sink;
  /** Null once the counter has had two values. */
  private readonly held = new Map<string, Alike | null>();

  constructor(sink: Sink) {
    this.sink = sink;
  }

  add(track: number, dispatch: number, grid: string | undefined, counter: string, value: number): void {
    if (!this.held.has(counter)) this.held.set(counter, { value, grids: new Set(), dispatches: [] });
    const alike = this.held.get(counter);
    if (alike?.value === value) {
      alike.grids.add(grid);
      alike.dispatches.push([track, dispatch]);
      return;
    }
    if (alike) this.release(counter, alike);
    this.sink.counters.add(track, dispatch, counter, value);
  }

  finish(isConverted: boolean): void {
    for (const [counter, alike] of this.held) {
      if (!alike) continue;
      if (!isConverted || !alike.value || alike.grids.size < 2) this.release(counter, alike);
      else
        this.sink.problem({
          code: 'implausible-counter',
          count: alike.dispatches.length,
          cause: `${printable(cutEnd(counter, 60))} has one value on dispatches of different grids. The converter wrote a sum over all of them, so it was left out.`,
          remedy: 'Open the database that the file was converted from.',
        });
    }
  }

  private release(counter: string, { value, dispatches }: Alike): void {
    for (const [track, dispatch] of dispatches) this.sink.counters.add(track, dispatch, counter, value);
    this.held.set(counter, null);
  }
}
