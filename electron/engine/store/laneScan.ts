import { setImmediate as nextTurn } from 'node:timers/promises';
import type { TimeRange } from '../../../shared/base/axis';
import type { Lane } from './lane';
import { LaneSeeker } from './laneSeeker';
import { EVENT_DOUBLES, newPage, PAGE_RECORDS, readPageInto, type Page } from './pages';

const TURN_MS = 6;

/** Reads through lanes a page at a time, past the page cache, and lets other requests in between. */
export class LaneScan {
  private readonly page = newPage(PAGE_RECORDS * EVENT_DOUBLES);
  private readonly signal: AbortSignal | undefined;
  private turnEndsAt = performance.now() + TURN_MS;

  constructor(signal: AbortSignal | undefined) {
    this.signal = signal;
  }

  /** Visits the pages that can hold an event that touches the range. `limit` counts doubles. */
  async read(lane: Lane, range: TimeRange | undefined, visit: (page: Page, limit: number) => void): Promise<void> {
    const { path, index } = lane;
    let first = 0;
    let last = index.pageOffsets[0].length - 1;
    if (range && last > 2) {
      const seeker = new LaneSeeker(lane);
      [first, last] = [range.fromNs - 1, range.toNs].map((ns) => (seeker.seek(ns), Math.floor(seeker.position / PAGE_RECORDS)));
    }
    for (let number = Math.max(0, first); number <= last; number++) {
      const limit = Math.min(PAGE_RECORDS, index.count - number * PAGE_RECORDS) * EVENT_DOUBLES;
      visit(readPageInto(this.page, path, index.pageOffsets[0][number], limit), limit);
      if (this.isDue) await this.rest();
    }
  }

  get isDue(): boolean {
    return performance.now() > this.turnEndsAt;
  }

  async rest(): Promise<void> {
    await nextTurn();
    this.signal?.throwIfAborted();
    this.turnEndsAt = performance.now() + TURN_MS;
  }
}
