import type { Lane } from './lane';
import { END, EVENT_DOUBLES, IDS, newPage, PAGE_RECORDS, readPageInto, START, type Page } from './pages';

/** Reads a lane's events from first to last, holding one page. */
export class EventCursor {
  start = 0.5;
  end = 0.5;
  name = 0;
  row = 0;
  readonly lane: Lane;
  private readonly page: Page;
  private position = 0;

  constructor(lane: Lane) {
    this.lane = lane;
    this.page = newPage(Math.min(lane.index.count, PAGE_RECORDS) * EVENT_DOUBLES);
  }

  next(): boolean {
    const { path, index, offsetNs } = this.lane;
    if (this.position >= index.count) return false;
    const record = this.position % PAGE_RECORDS;
    if (record === 0) {
      const doubleCount = Math.min(PAGE_RECORDS, index.count - this.position) * EVENT_DOUBLES;
      readPageInto(this.page, path, index.pageOffsets[0][this.position / PAGE_RECORDS], doubleCount);
    }
    this.position++;
    const at = record * EVENT_DOUBLES;
    this.start = this.page.doubles[at + START] + offsetNs;
    this.end = this.page.doubles[at + END] + offsetNs;
    this.name = this.page.words[2 * (at + IDS)];
    this.row = this.page.words[2 * (at + IDS) + 1];
    return true;
  }
}

/** The longer of two events that start together goes first, so that it encloses the other. */
function compare(a: EventCursor, b: EventCursor): number {
  return a.start - b.start || b.end - a.end || a.row - b.row;
}

/** The events of several sorted lanes as one sorted stream, through a binary heap. */
export class MergedEvents {
  private readonly heap: EventCursor[];
  private started = false;

  constructor(lanes: Lane[]) {
    this.heap = lanes
      .map((lane) => new EventCursor(lane))
      .filter((cursor) => cursor.next())
      .toSorted(compare);
  }

  /** Valid until the next call. */
  next(): EventCursor | undefined {
    const { heap } = this;
    if (this.started && heap.length) {
      const moving = heap[0].next() ? heap[0] : (heap.pop() as EventCursor);
      let at = 0;
      for (let child = 1; child < heap.length; child = 2 * at + 1) {
        if (child + 1 < heap.length && compare(heap[child + 1], heap[child]) < 0) child++;
        if (compare(moving, heap[child]) <= 0) break;
        heap[at] = heap[child];
        at = child;
      }
      if (heap.length) heap[at] = moving;
    }
    this.started = true;
    return heap.length ? heap[0] : undefined;
  }
}
