// How many events two files have in common: the same name at the same times, on the same track.
import { sum } from 'd3-array';
import { CacheDamage } from '../../store/checksums';
import type { StoredTrack } from '../../store/manifest';
import { MergedEvents } from '../../store/merge';
import type { Segment } from '../../store/segment';

/** A track whose first events are all its own is not read further. */
const MOST_LEADING_MISSES = 64;

export function identityOfTrack({ kind, label, agent, pid, thread, section, fromCounters }: StoredTrack): string {
  return JSON.stringify([kind, label, agent, pid, thread, section, fromCounters]);
}

export function drawnCount({ lanes }: StoredTrack): number {
  return sum(lanes, ({ count }) => count);
}

/** A kernel's track does not say which process it is of, but the threads that launched its kernels do. */
function hasCallersOf({ callers: outer }: StoredTrack, { callers: inner }: StoredTrack): boolean {
  return !outer || !inner || (outer[0] <= inner[0] && inner[1] <= outer[1]);
}

function sharedOnTrack(fuller: Segment, fullerTrack: StoredTrack, other: Segment, otherTrack: StoredTrack): number {
  const held = new MergedEvents(fullerTrack.lanes.map((lane) => fuller.lane(lane, Number(fuller.baseTicks - other.baseTicks))));
  const wanted = new MergedEvents(otherTrack.lanes.map((lane) => other.lane(lane, 0)));
  let candidate = held.next();
  let seen = 0;
  let shared = 0;
  for (let event = wanted.next(); event && candidate; event = wanted.next()) {
    while (candidate && (candidate.start - event.start || event.end - candidate.end) < 0) candidate = held.next();
    if (candidate?.start === event.start && candidate.end === event.end) {
      if (fuller.names[candidate.name] === other.names[event.name]) shared++;
      candidate = held.next();
    }
    if (++seen > MOST_LEADING_MISSES && !shared) break;
  }
  return shared;
}

function countShared(fuller: Segment, other: Segment): number {
  const tracks = new Map(fuller.manifest.tracks.map((track) => [`${track.process} ${identityOfTrack(track)}`, track]));
  return sum(other.manifest.tracks, (track) => {
    const twin = tracks.get(`${track.process} ${identityOfTrack(track)}`);
    if (!twin || !hasCallersOf(twin, track)) return 0;
    try {
      return sharedOnTrack(fuller, twin, other, track);
    } catch (error) {
      if (!(error instanceof CacheDamage) && (error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      // The next query has the cache mended. Until then the totals decide.
      return twin.count === track.count && twin.totalNs === track.totalNs ? drawnCount(track) : 0;
    }
  });
}

/** A capture is put together again whenever a file lands. */
const known = new WeakMap<Segment, WeakMap<Segment, number>>();

export function sharedEvents(fuller: Segment, other: Segment): number {
  const withFuller = known.get(fuller) ?? new WeakMap<Segment, number>();
  const shared = withFuller.get(other) ?? countShared(fuller, other);
  known.set(fuller, withFuller.set(other, shared));
  return shared;
}
