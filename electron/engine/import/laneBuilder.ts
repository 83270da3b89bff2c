import { Lane } from '../store/lane';
import { LaneWriter } from '../store/laneWriter';
import type { LaneIndex } from '../store/manifest';
import { MergedEvents } from '../store/merge';
import { END, EVENT_DOUBLES, IDS, newPage, PAGE_RECORDS, PageWriter, START } from '../store/pages';
import type { EventBatch } from './batch';
import { FreeLanes } from './freeLanes';

/** Sorts any number of events in bounded memory: each batch is sorted and set aside on disk, and the stretches are merged at the end. */
export class LaneBuilder {
  private readonly spillPath: string;
  private readonly spill: PageWriter;
  /** For each track, its sorted stretches. */
  private readonly stretches: Lane[][] = [];
  private page = newPage(0);

  constructor(spillPath: string) {
    this.spillPath = spillPath;
    this.spill = new PageWriter(spillPath);
  }

  add({ columns, length }: EventBatch, firstRow: number): void {
    const { track, start, duration, name } = columns;
    const byTrack: number[][] = [];
    for (let at = 0; at < length; at++) if (!Number.isNaN(start[at])) (byTrack[track[at]] ??= []).push(at);
    if (this.page.doubles.length < length * EVENT_DOUBLES) this.page = newPage(start.length * EVENT_DOUBLES);
    const { doubles, words } = this.page;

    byTrack.forEach((order, trackId) => {
      // Rows come nearly in order, which is the best case of the built-in sort.
      order.sort((a, b) =>
        start[a] < start[b] ? -1 : start[a] > start[b] ? 1 : Math.max(0, duration[b]) - Math.max(0, duration[a]),
      );
      for (let index = 0; index < order.length; index++) {
        const from = order[index];
        const to = index * EVENT_DOUBLES;
        doubles[to + START] = start[from];
        doubles[to + END] = start[from] + Math.max(0, duration[from]);
        words[2 * (to + IDS)] = name[from];
        words[2 * (to + IDS) + 1] = firstRow + from;
      }
      const offset = this.spill.append(doubles, order.length * EVENT_DOUBLES);
      const offsets = Array.from(
        { length: Math.ceil(order.length / PAGE_RECORDS) },
        (_, page) => offset + page * PAGE_RECORDS * EVENT_DOUBLES * 8,
      );
      (this.stretches[trackId] ??= []).push(new Lane(this.spillPath, { count: order.length, pageOffsets: [offsets] }, 0));
    });
  }

  /** Puts each of a track's events in the first lane that is free. */
  writeTrack(trackId: number, file: PageWriter): LaneIndex[] {
    const events = new MergedEvents(this.stretches[trackId] ?? []);
    const free = new FreeLanes();
    const writers: LaneWriter[] = [];
    for (let event = events.next(); event; event = events.next()) {
      (writers[free.take(event.start, event.end)] ??= new LaneWriter(file)).add(event.start, event.end, event.name, event.row);
    }
    return writers.map((writer) => writer.finish());
  }

  close(): void {
    this.spill.close();
  }
}
