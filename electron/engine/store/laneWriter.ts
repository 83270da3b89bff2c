import type { LaneIndex } from './laneIndex';
import {
  BUSY,
  END,
  EVENT_DOUBLES,
  FANOUT,
  IDS,
  LONGEST,
  LONGEST_GAP,
  newPage,
  PAGE_RECORDS,
  START,
  SUMMARY_DOUBLES,
  type Page,
  type PageWriter,
} from './pages';

interface Level {
  page: Page;
  used: number;
  offsets: number[];
  recordDoubles: number;
}

/** Writes one lane's events, in order, and above them a tree in which each record sums up eight. It holds a page for each level. */
export class LaneWriter {
  private readonly file: PageWriter;
  private readonly levels: Level[] = [];
  private count = 0;

  constructor(file: PageWriter) {
    this.file = file;
  }

  add(start: number, end: number, name: number, row: number): void {
    const level = this.levelWithRoom(0);
    const at = level.used++ * EVENT_DOUBLES;
    const { doubles, words } = level.page;
    doubles[at + START] = start;
    doubles[at + END] = end;
    words[2 * (at + IDS)] = name;
    words[2 * (at + IDS) + 1] = row;
    this.count++;
  }

  finish(): LaneIndex {
    for (let depth = 0; depth < this.levels.length; depth++) {
      const level = this.levels[depth];
      this.flush(depth, level.offsets.length > 0 || level.used > FANOUT);
    }
    return { count: this.count, pageOffsets: this.levels.map(({ offsets }) => offsets) };
  }

  private levelWithRoom(depth: number): Level {
    const recordDoubles = depth ? SUMMARY_DOUBLES : EVENT_DOUBLES;
    // Pages start small, since a track of overlapping ranges can have thousands of lanes with an event each.
    const level = (this.levels[depth] ??= { page: newPage(2 * recordDoubles), used: 0, offsets: [], recordDoubles });
    if (level.used === PAGE_RECORDS) {
      this.flush(depth, true);
    } else if (level.used * recordDoubles === level.page.doubles.length) {
      const larger = newPage(8 * level.page.doubles.length);
      larger.words.set(level.page.words);
      level.page = larger;
    }
    return level;
  }

  private flush(depth: number, summarise: boolean): void {
    const level = this.levels[depth];
    level.offsets.push(this.file.append(level.page.doubles, level.used * level.recordDoubles));
    for (let first = 0; summarise && first < level.used; first += FANOUT)
      this.summarise(level, first, this.levelWithRoom(depth + 1));
    level.used = 0;
  }

  private summarise({ page, used, recordDoubles }: Level, first: number, parent: Level): void {
    const { doubles, words } = page;
    const areEvents = recordDoubles === EVENT_DOUBLES;
    const limit = Math.min(used, first + FANOUT) * recordDoubles;
    const start = doubles[first * recordDoubles + START];
    let end = start;
    let busy = 0;
    let longest = -1;
    let longestAt = 0;
    let longestGap = 0;
    for (let at = first * recordDoubles; at < limit; at += recordDoubles) {
      const length = doubles[at + END] - doubles[at + START];
      const candidate = areEvents ? length : doubles[at + LONGEST];
      if (candidate > longest) {
        longest = candidate;
        longestAt = at;
      }
      busy += areEvents ? length : doubles[at + BUSY];
      longestGap = Math.max(longestGap, doubles[at + START] - end, areEvents ? 0 : doubles[at + LONGEST_GAP]);
      end = doubles[at + END];
    }
    const to = parent.used++ * SUMMARY_DOUBLES;
    const out = parent.page;
    out.doubles[to + START] = start;
    out.doubles[to + END] = end;
    out.words[2 * (to + IDS)] = words[2 * (longestAt + IDS)];
    out.words[2 * (to + IDS) + 1] = words[2 * (longestAt + IDS) + 1];
    out.doubles[to + BUSY] = busy;
    out.doubles[to + LONGEST] = longest;
    out.doubles[to + LONGEST_GAP] = longestGap;
  }
}
