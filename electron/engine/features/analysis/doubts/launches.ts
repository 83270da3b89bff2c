// The launches whose work is missing from the recording, in whole or in part.
import { groups, median } from 'd3-array';
import type { TimeRange } from '../../../../../shared/base/axis';
import type { Process, RunTrack } from '../../../capture/runs/model';
import {
  GRAPH_LAUNCH,
  KERNEL_LAUNCH,
  lanesOf,
  launchKindOf,
  type HostThread,
  type HostThreads,
} from '../../../query/hostThreads';
import type { Work } from '../../../query/work';

/** A replay is short if it has under this share of the usual work. */
const SHORT_SHARE = 0.5;
/** The GPU must also stay without work until this share of the usual time has passed. A smaller graph would be followed at once. */
const HOLE_SHARE = 0.8;
const LEAST_FULL_REPLAYS = 3;

/** The calls of one process, as columns, since a full buffer leaves millions. */
export class Calls {
  readonly starts: number[] = [];
  readonly rows: number[] = [];
  readonly tracks: RunTrack[] = [];

  add({ track, row, start }: { track: RunTrack; row: number; start: number }): void {
    this.starts.push(start);
    this.rows.push(row);
    this.tracks.push(track);
  }
}

export type MissingWork = Record<'no-work' | 'empty-graph' | 'short-graph', Calls>;

interface Replay {
  call: { track: RunTrack; row: number; start: number };
  /** No format says which graph was launched, so its first kernel stands for it. */
  firstName: number;
  count: number;
  fromNs: number;
  toNs: number;
  /** The start of the next work on its GPU. */
  nextNs: number;
}

function isShort({ count, fromNs, nextNs }: Replay, usualCount: number, usualNs: number): boolean {
  return count < SHORT_SHARE * usualCount && nextNs - fromNs >= HOLE_SHARE * usualNs;
}

/** Launches between these calls only build a graph. */
function graphCaptures(threads: HostThread[]): TimeRange[] {
  const isEdge = (name: string): boolean => /^(hip|cuda)Stream(Begin|End)Capture/.test(name);
  const tracks = threads
    .flatMap((thread) => thread.tracks)
    .filter(({ stored, segment }) => stored.kind === 'hip' && segment.names.some(isEdge));
  const captures: TimeRange[] = [];
  for (const lane of lanesOf(tracks)) {
    const edges = lane.track.segment.names.map((name) => isEdge(name) && (name.includes('Begin') ? 'begin' : 'end'));
    // A capture can have begun before the recording did, or end after it.
    let fromNs: number | undefined;
    let lastEndNs = -Infinity;
    while (lane.nextBefore(Infinity)) {
      if (edges[lane.name] === 'begin') fromNs ??= lane.start;
      if (edges[lane.name] !== 'end') continue;
      if (fromNs !== undefined || lastEndNs === -Infinity) captures.push({ fromNs: fromNs ?? lastEndNs, toNs: lane.end });
      fromNs = undefined;
      lastEndNs = lane.end;
    }
    if (fromNs !== undefined) captures.push({ fromNs, toNs: Infinity });
  }
  return captures;
}

export class LaunchChecks {
  private readonly replays = new Map<RunTrack, Map<number, Replay>>();
  private readonly lastOnGpu: (Replay | undefined)[] = [];
  /** The processes in whose format work leads to its launch. */
  private readonly joined = new Set<Process>();
  private lastJoined?: Process;

  add(work: Work): void {
    const { hipCall, track, gpu } = work;
    if (hipCall && work.family && track.process !== this.lastJoined) this.joined.add((this.lastJoined = track.process));
    const replay = hipCall?.launchKindOf(hipCall.name) === GRAPH_LAUNCH ? this.replayOf(work, hipCall) : undefined;
    const last = this.lastOnGpu[gpu];
    if (last && last !== replay) last.nextNs = work.start;
    if (last !== replay) this.lastOnGpu[gpu] = replay;
  }

  /** `threads` are those of the sweep. */
  result(threads: HostThreads): Map<Process, MissingWork> {
    const missing = new Map<Process, MissingWork>();
    for (const [process, byId] of threads) missing.set(process, this.withoutWork(process, [...byId.values()]));
    for (const [{ process }, byRow] of this.replays) {
      for (const [, same] of groups(byRow.values(), ({ firstName }) => firstName)) {
        const usualCount = median(same, ({ count }) => count) ?? 0;
        const full = same.filter(({ count }) => count >= usualCount);
        const usualNs = median(full, ({ fromNs, toNs }) => toNs - fromNs) ?? 0;
        for (const replay of full.length < LEAST_FULL_REPLAYS ? [] : same)
          if (isShort(replay, usualCount, usualNs)) missing.get(process)?.['short-graph'].add(replay.call);
      }
    }
    return missing;
  }

  private replayOf(work: Work, { track, row, start }: Replay['call']): Replay {
    let byRow = this.replays.get(track);
    if (!byRow) this.replays.set(track, (byRow = new Map()));
    let replay = byRow.get(row);
    if (!replay)
      byRow.set(
        row,
        (replay = { call: { track, row, start }, firstName: work.name, count: 0, fromNs: work.start, toNs: 0, nextNs: NaN }),
      );
    replay.count++;
    replay.toNs = Math.max(replay.toNs, work.end);
    replay.nextNs = NaN;
    return replay;
  }

  private withoutWork(process: Process, threads: HostThread[]): MissingWork {
    const missing = { 'no-work': new Calls(), 'empty-graph': new Calls(), 'short-graph': new Calls() };
    if (!this.joined.has(process) && process.tracks.some(({ stored }) => stored.kind === 'kernel')) return missing;
    const captures = graphCaptures(threads);
    // A call in another lane lies inside one of the first, and is the runtime's own.
    const lanes = threads
      .flatMap(({ hip }) => hip)
      .filter(({ lane, track }) => lane === track.lanes[0] && track.segment.names.some(launchKindOf));
    for (const lane of lanes) {
      for (lane.moveTo(-1); lane.nextBefore(Infinity);) {
        const kind = lane.hasWork ? 0 : lane.launchKindOf(lane.name);
        if (kind && !captures.some(({ fromNs, toNs }) => fromNs <= lane.start && lane.start < toNs))
          missing[kind === KERNEL_LAUNCH ? 'no-work' : 'empty-graph'].add(lane);
      }
    }
    return missing;
  }
}
