import { LanePages, type Lane } from './lane';
import { END, EVENT_DOUBLES, IDS, PAGE_RECORDS, START } from './pages';

/** Finds a lane's events by time. It is quickest when each time is near the one before. */
export class LaneSeeker {
  /** Of the current event in its lane. */
  position = -1;
  start = -Infinity;
  end = -Infinity;
  name = 0;
  row = 0;
  readonly lane: Lane;
  nextStart = Infinity;
  private readonly pages: LanePages;

  constructor(lane: Lane) {
    this.lane = lane;
    this.pages = new LanePages(lane);
    this.nextStart = this.startAt(0);
  }

  /** Goes to the last event that starts at or before a time, or else to before the first. */
  seek(ns: number): void {
    if (ns >= this.nextStart) this.moveTo(this.position + 1);
    if (ns < this.start || ns >= this.nextStart) this.search(ns);
  }

  private search(ns: number): void {
    let low = this.position;
    let high = this.position + 1;
    for (let step = 1; this.startAt(high) <= ns; step *= 2) {
      low = high;
      high += step;
    }
    for (let step = 1; this.startAt(low) > ns; step *= 2) {
      high = low;
      low -= step;
    }
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.startAt(middle) <= ns) low = middle;
      else high = middle;
    }
    this.moveTo(low);
  }

  /** Whether an event is under way at a time, which is then the current one. */
  covers(ns: number): boolean {
    this.seek(ns);
    return ns < this.end || ns === this.start;
  }

  /** Goes to the next event, if that starts before a time. */
  nextBefore(ns: number): boolean {
    if (this.nextStart >= ns) return false;
    this.moveTo(this.position + 1);
    return true;
  }

  moveTo(position: number): void {
    this.position = position;
    this.start = this.end = -Infinity;
    if (position >= 0) {
      const { doubles, words } = this.pages.holding(0, position);
      const at = (position % PAGE_RECORDS) * EVENT_DOUBLES;
      this.start = doubles[at + START] + this.lane.offsetNs;
      this.end = doubles[at + END] + this.lane.offsetNs;
      this.name = words[2 * (at + IDS)];
      this.row = words[2 * (at + IDS) + 1];
    }
    this.nextStart = this.startAt(position + 1);
  }

  private startAt(position: number): number {
    if (position < 0) return -Infinity;
    if (position >= this.lane.index.count) return Infinity;
    return this.pages.holding(0, position).doubles[(position % PAGE_RECORDS) * EVENT_DOUBLES + START] + this.lane.offsetNs;
  }
}
