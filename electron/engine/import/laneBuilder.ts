import { range } from 'd3-array';
import { FreeLanes } from '../store/freeLanes';
import { Lane } from '../store/lane';
import type { LaneIndex } from '../store/laneIndex';
import { LaneWriter } from '../store/laneWriter';
import { MergedEvents } from '../store/merge';
import { END, EVENT_DOUBLES, IDS, newPage, PAGE_RECORDS, PageWriter, START } from '../store/pages';
import type { EventBatch } from './batch';
import { sortEvents } from './sortEvents';

/** Sorts any number of events in bounded memory: each batch is sorted and set aside on disk, and the stretches are merged at the end. */
export class LaneBuilder {
  private readonly spillPath: string;
  private readonly spill: PageWriter;
  /** For each track, its sorted stretches. */
  private readonly stretches: Lane[][] = [];
  private page = newPage(0);
  private order = new Int32Array();

  constructor(spillPath: string) {
    this.spillPath = spillPath;
    this.spill = new PageWriter(spillPath);
  }

  add(batch: EventBatch, firstRow: number, trackCount: number): void {
    const { start, duration, name } = batch.columns;
    if (this.order.length < batch.length) {
      this.order = new Int32Array(start.length);
      this.page = newPage(start.length * EVENT_DOUBLES);
    }
    const ends = this.groupByTrack(batch, trackCount);
    const ownOf = (track: number): Int32Array => this.order.subarray(track ? ends[track - 1] : 0, ends[track]);
    for (let track = 0; track < trackCount; track++) sortEvents(ownOf(track), start, duration);
    const count = ends[trackCount - 1];
    this.fillPage(count, start, duration, name, firstRow);
    for (let track = 0; track < trackCount; track++) {
      const { length } = ownOf(track);
      const offsets = range(0, length, PAGE_RECORDS).map((first) =>
        this.spill.append(
          this.page.doubles.subarray((ends[track] - length + first) * EVENT_DOUBLES),
          Math.min(PAGE_RECORDS, length - first) * EVENT_DOUBLES,
        ),
      );
      if (length) (this.stretches[track] ??= []).push(new Lane(this.spillPath, { count: length, pageOffsets: [offsets] }, 0));
    }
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

  /** Fills `order` with the rows that have times, track by track, and returns where each track's end. */
  private groupByTrack({ columns: { track, start }, length }: EventBatch, trackCount: number): Int32Array {
    const { order } = this;
    const next = new Int32Array(trackCount + 1);
    for (let at = 0; at < length; at++) if (!Number.isNaN(start[at])) next[(track[at] | 0) + 1]++;
    for (let id = 1; id < trackCount; id++) next[id] += next[id - 1];
    for (let at = 0; at < length; at++) if (!Number.isNaN(start[at])) order[next[track[at] | 0]++] = at;
    return next;
  }

  private fillPage(count: number, start: Float64Array, duration: Float64Array, name: Float64Array, firstRow: number): void {
    const { order } = this;
    const { doubles, words } = this.page;
    for (let index = 0; index < count; index++) {
      const from = order[index];
      const to = index * EVENT_DOUBLES;
      doubles[to + START] = start[from];
      doubles[to + END] = duration[from] > 0 ? start[from] + duration[from] : start[from];
      words[2 * (to + IDS)] = name[from];
      words[2 * (to + IDS) + 1] = firstRow + from;
    }
  }
}
