import type { LaneIndex } from './laneIndex';
import {
  BUSY,
  cachedPage,
  END,
  EVENT_DOUBLES,
  FANOUT,
  IDS,
  LONGEST,
  LONGEST_GAP,
  PAGE_RECORDS,
  START,
  SUMMARY_DOUBLES,
  type Page,
} from './pages';

/** An event, or the sum of several in a row. A walk reuses one object. */
export class LaneNode {
  isEvent = true;
  start = 0.5;
  end = 0.5;
  busy = 0.5;
  count = 0;
  /** The length, name and row of the longest event. */
  longest = 0.5;
  name = 0;
  row = 0;
  longestGap = 0.5;
}

export type Step = 'enter' | 'pass' | 'stop';

/** Holds the page that was last used on each level of a lane. */
export class LanePages {
  readonly recordCounts: number[];
  private readonly lane: Lane;
  private readonly pages: Page[] = [];
  private readonly numbers: number[];

  constructor(lane: Lane) {
    this.lane = lane;
    this.recordCounts = lane.index.pageOffsets.map((_, depth) => Math.ceil(lane.index.count / FANOUT ** depth));
    this.numbers = this.recordCounts.map(() => -1);
  }

  holding(depth: number, record: number): Page {
    const number = Math.floor(record / PAGE_RECORDS);
    if (this.numbers[depth] !== number) {
      const records = Math.min(PAGE_RECORDS, this.recordCounts[depth] - number * PAGE_RECORDS);
      this.pages[depth] = cachedPage(
        this.lane.path,
        this.lane.index.pageOffsets[depth][number],
        records * (depth ? SUMMARY_DOUBLES : EVENT_DOUBLES),
      );
      this.numbers[depth] = number;
    }
    return this.pages[depth];
  }
}

/** Events that do not overlap, in order of time. */
export class Lane {
  readonly path: string;
  readonly index: LaneIndex;
  /** Added to every stored time. */
  readonly offsetNs: number;

  constructor(path: string, index: LaneIndex, offsetNs: number) {
    this.path = path;
    this.index = index;
    this.offsetNs = offsetNs;
  }

  /** Visits, from the top down, the nodes that touch the range. The cost is that of the nodes entered, not of the events. */
  walk(fromNs: number, toNs: number, visit: (node: LaneNode) => Step, direction: 1 | -1 = 1): void {
    const { offsetNs } = this;
    const { count, pageOffsets } = this.index;
    const node = new LaneNode();
    const eventsPerRecord = pageOffsets.map((_, depth) => FANOUT ** depth);
    const pages = new LanePages(this);

    const visitSiblings = (depth: number, first: number): boolean => {
      const size = eventsPerRecord[depth];
      const recordDoubles = depth ? SUMMARY_DOUBLES : EVENT_DOUBLES;
      const { doubles, words } = pages.holding(depth, first);
      const siblings = Math.min(FANOUT, pages.recordCounts[depth] - first);
      for (let step = 0; step < siblings; step++) {
        const record = first + (direction > 0 ? step : siblings - 1 - step);
        const at = (record % PAGE_RECORDS) * recordDoubles;
        const start = doubles[at + START] + offsetNs;
        const end = doubles[at + END] + offsetNs;
        if (end < fromNs || start > toNs) continue;
        node.isEvent = depth === 0;
        node.start = start;
        node.end = end;
        node.busy = depth ? doubles[at + BUSY] : end - start;
        node.longest = depth ? doubles[at + LONGEST] : end - start;
        node.longestGap = depth ? doubles[at + LONGEST_GAP] : 0;
        node.count = Math.min(size, count - record * size);
        node.name = words[2 * (at + IDS)];
        node.row = words[2 * (at + IDS) + 1];
        const next = visit(node);
        if (next === 'stop' || (next === 'enter' && depth > 0 && !visitSiblings(depth - 1, record * FANOUT))) return false;
      }
      return true;
    };
    if (count) visitSiblings(pageOffsets.length - 1, 0);
  }

  /** The first event, in the given direction, that touches the range and passes the test. */
  find(fromNs: number, toNs: number, test: (event: LaneNode) => boolean, direction: 1 | -1 = 1): LaneNode | undefined {
    let found: LaneNode | undefined;
    this.walk(
      fromNs,
      toNs,
      (node) => {
        if (!node.isEvent || !test(node)) return 'enter';
        found = node;
        return 'stop';
      },
      direction,
    );
    return found;
  }

  busyNs(fromNs = -Infinity, toNs = Infinity): number {
    let busyNs = 0;
    this.walk(fromNs, toNs, ({ start, end, busy, isEvent }) => {
      if (start >= fromNs && end <= toNs) busyNs += busy;
      else if (isEvent) busyNs += Math.min(end, toNs) - Math.max(start, fromNs);
      else return 'enter';
      return 'pass';
    });
    return busyNs;
  }
}
