import type { TimeRange } from '../../../../shared/base/axis';
import type { RunTrack } from '../../capture/runs/model';
import type { Context } from '../../query/context';
import { sqlInteger, touches, withEvents } from '../../query/tables';
import { LaneScan } from '../../store/laneScan';
import { END, EVENT_DOUBLES, IDS, PAGE_RECORDS, START, type Page } from '../../store/pages';
import type { Segment } from '../../store/segment';

/** Takes some events: the number of each one's group, and its time inside the range. */
export type LengthVisitor = (groups: Int32Array, lengths: Float64Array, count: number) => void;

/** Numbers the names, or the names and grids, of some tracks across their files, and reads their events by those numbers. */
export class Lengths {
  /** By group. With one file and no grids, these are the file's own. */
  readonly names: string[] = [];
  readonly grids: string[] = [];
  private readonly tracks: RunTrack[];
  private readonly byGrid: boolean;
  private readonly startsNs: Map<RunTrack, number>;
  private readonly numbers = new Map<string, number>();
  private readonly groupsOfNames = new Map<Segment, Int32Array>();

  /** The events of a track that start before its time in `startsNs` are left out. */
  constructor(tracks: RunTrack[], byGrid: boolean, startsNs = new Map<RunTrack, number>()) {
    this.startsNs = startsNs;
    this.tracks = tracks;
    this.byGrid = byGrid;
    const segments = new Set(tracks.map(({ segment }) => segment));
    for (const segment of byGrid ? [] : segments) {
      const { names } = segment;
      if (segments.size === 1) this.names = names;
      this.groupsOfNames.set(
        segment,
        new Int32Array(names.length).map((_, id) => (segments.size === 1 ? id : this.numberOf(names[id]))),
      );
    }
  }

  /** Events that end before they start, or have no times, are left out. A group's number is known from its first event on. */
  async read(context: Context, range: TimeRange | undefined, visit: LengthVisitor): Promise<void> {
    const scan = new LaneScan(context.signal);
    const groups = new Int32Array(PAGE_RECORDS);
    const lengths = new Float64Array(PAGE_RECORDS);
    const { fromNs = -Infinity, toNs = Infinity } = range ?? {};
    // Lanes are far quicker to read, but have no grids, and draw an event that ends before it starts as an instant.
    const needsTable = (track: RunTrack): boolean => this.byGrid || track.stored.reversed > 0 || this.startsNs.has(track);
    for (const { segment, lanes } of this.tracks.filter((track) => !needsTable(track))) {
      const groupOf = this.groupsOfNames.get(segment) as Int32Array;
      for (const lane of lanes) {
        const from = Math.round(fromNs) - lane.offsetNs;
        const to = Math.round(toNs) - lane.offsetNs;
        await scan.read(lane, range, (page, limit) =>
          visit(groups, lengths, clip(page, limit, from, to, groupOf, groups, lengths)),
        );
      }
    }
    const rest = this.tracks.filter(needsTable);
    if (rest.length) await this.readTable(context, rest, range, visit);
  }

  private async readTable(
    context: Context,
    tracks: RunTrack[],
    range: TimeRange | undefined,
    visit: LengthVisitor,
  ): Promise<void> {
    const start = withEvents(tracks);
    const early = tracks.flatMap((track, place) =>
      this.startsNs.has(track) ? `NOT (place = ${place} AND start < ${sqlInteger(this.startsNs.get(track) ?? 0)})` : [],
    );
    const wanted = ['duration >= 0', touches(range), ...early].join(' AND ');
    const length = range
      ? `least(start + duration, ${sqlInteger(range.toNs)}) - greatest(start, ${sqlInteger(range.fromNs)})`
      : 'duration';
    const grids = new Map<number, string[]>();
    for await (const rows of this.byGrid
      ? context.stream<[number, number, string]>(
          `${start} SELECT segment::DOUBLE, fields::DOUBLE, grid FROM fields WHERE grid <> ''`,
        )
      : []) {
      for (const [segment, id, grid] of rows) (grids.get(segment) ?? grids.set(segment, []).get(segment) ?? [])[id] = grid;
    }
    const known = tracks.map(() => new Map<number, number>());
    const sql = `${start} SELECT place::DOUBLE, name::DOUBLE, ${this.byGrid ? 'fields' : 0}::DOUBLE, (${length})::DOUBLE FROM events WHERE ${wanted}`;
    for await (const [places, names, fields, lengths] of context.columns(sql)) {
      const groups = new Int32Array(places.length).map((_, at) => {
        const { segment } = tracks[places[at]];
        if (!this.byGrid) return this.groupsOfNames.get(segment)?.[names[at]] ?? 0;
        const key = fields[at] * segment.names.length + names[at];
        let group = known[places[at]].get(key);
        if (group === undefined)
          known[places[at]].set(
            key,
            (group = this.numberOf(segment.names[names[at]], grids.get(segment.number)?.[fields[at]] ?? '')),
          );
        return group;
      });
      visit(groups, lengths, groups.length);
    }
  }

  private numberOf(name: string, grid?: string): number {
    const key = grid === undefined ? name : `${grid}\n${name}`;
    let number = this.numbers.get(key);
    if (number === undefined) this.numbers.set(key, (number = this.names.push(name) - 1));
    if (grid !== undefined) this.grids[number] = grid;
    return number;
  }
}

/** Keeps the events that last into a range, and the instants within it. Returns their number. */
function clip(
  { doubles, words }: Page,
  limit: number,
  from: number,
  to: number,
  groupOf: Int32Array,
  groups: Int32Array,
  lengths: Float64Array,
): number {
  let count = 0;
  for (let at = 0; at < limit; at += EVENT_DOUBLES) {
    const start = doubles[at + START];
    const end = doubles[at + END];
    if (start > to || (end <= from && start < from) || (start === to && end > start)) continue;
    groups[count] = groupOf[words[2 * (at + IDS)]];
    lengths[count++] = (end < to ? end : to) - (start > from ? start : from);
  }
  return count;
}
