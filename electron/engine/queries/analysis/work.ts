import { groups, max, min } from 'd3-array';
import type { Agent } from '../../../../shared/model/agents';
import { waitedNsOf } from '../../../../shared/model/events';
import { familyOf, type Family } from '../../../../shared/model/families';
import type { TimeRange } from '../../../../shared/time/axis';
import type { Run, RunTrack } from '../../capture/model';
import { readableName } from '../../codecs/demangle';
import { isCall, isGpuWork } from '../../store/manifest';
import type { RunContext } from '../context';
import { sqlInteger, tableOf } from '../tables';
import { hostThreadsOf, type HostLane, type HostThread } from './hostThreads';
import { perName } from './names';

export const [COMPUTE, COMMUNICATION, COPY] = [0, 1, 2];

export const familyIn = perName((name) => familyOf(readableName(name)));

export interface WorkingGpu {
  agent: Agent;
  tracks: RunTrack[];
  /** From its first activity to its last, within the range. It is empty if they do not meet. */
  span: TimeRange;
}

/** A kernel, a copy or a fill, with its launch. A sweep reuses one object. */
export class Work {
  track!: RunTrack;
  /** An index into the working GPUs. */
  gpu = 0;
  row = 0;
  name = 0;
  fields = 0;
  /** Only a kernel has one. */
  family: Family | undefined;
  layer = COMPUTE;
  start = 0.5;
  end = 0.5;
  /** Its part of the range, if `isInside`. */
  from = 0.5;
  to = 0.5;
  isInside = true;
  /** Of the HIP call that launched it, or failing that of any call. NaN if none was recorded. */
  callStart = 0.5;
  callEnd = 0.5;
  thread: HostThread | undefined;
  hipCall: HostLane | undefined;
  /** What its thread was inside at the launch, outermost first. */
  scopes: HostLane[] = [];
}

export function workingGpus({ tracks }: Run, range: TimeRange | undefined): WorkingGpu[] {
  const working = tracks.filter(({ gpu, stored, span }) => gpu && span && isGpuWork(stored));
  return groups(working, ({ gpu }) => gpu as Agent).map(([agent, own]) => {
    const first = min(own, ({ span, zeroTicks }) => Number((span?.start ?? 0n) - zeroTicks)) ?? 0;
    const last = max(own, ({ span, zeroTicks }) => Number((span?.end ?? 0n) - zeroTicks)) ?? 0;
    return {
      agent,
      tracks: own,
      span: { fromNs: Math.max(first, range?.fromNs ?? first), toNs: Math.min(last, range?.toNs ?? last) },
    };
  });
}

/** The work that ends a gap can start after the range, and so can work that waits in a queue during it. */
function reaches({ fromNs, toNs }: TimeRange, gpus: WorkingGpu[]): string {
  const nextStarts = gpus.flatMap(
    ({ tracks }) =>
      min(
        tracks.flatMap(({ lanes }) => lanes),
        (lane) => lane.find(toNs, Infinity, ({ start }) => start > toNs)?.start,
      ) ?? [],
  );
  const to = sqlInteger(toNs);
  return `w.start + w.duration >= ${sqlInteger(fromNs)} AND (w.start <= ${to} OR callStart <= ${to} OR w.start + least(0, w.correlation + 2) <= ${to}
    OR w.start IN (${[toNs, ...nextStarts].map(sqlInteger).join()}))`;
}

/** Each piece of work in order of time, joined to the calls of its process by correlation id. */
function workSql({ processes }: Run, work: RunTrack[], calls: RunTrack[], condition: string): string {
  const eventsOf = (tracks: RunTrack[], more: string): string => {
    const places = tracks.map(
      ({ segment, index, zeroTicks, process }, place) =>
        `(${segment.number}::BIGINT, ${index}, ${place}, ${zeroTicks}::BIGINT, ${processes.indexOf(process)})`,
    );
    return `(SELECT place, process, start - zero AS start, duration, correlation ${more} FROM ${tableOf(tracks, 'events')}
      JOIN (VALUES ${places.join()}) t(segment, track, place, zero, process) USING (segment, track) WHERE duration >= 0)`;
  };
  const called = calls.length
    ? eventsOf(calls, '')
    : '(SELECT 0 AS place, -1 AS process, 0 AS start, 0 AS duration, 0 AS correlation)';
  return `SELECT w.start::DOUBLE, w.duration::DOUBLE, w.place::DOUBLE, row::DOUBLE, name::DOUBLE, fields::DOUBLE,
      coalesce(callPlace, -1)::DOUBLE, coalesce(callStart, w.correlation, 0)::DOUBLE, coalesce(callDuration, thread, -1)::DOUBLE
    FROM ${eventsOf(work, ', row, name, fields, thread')} w
    LEFT JOIN (SELECT place AS callPlace, process, start AS callStart, duration AS callDuration, correlation FROM ${called} WHERE correlation > 0) USING (process, correlation)
    WHERE ${condition} ORDER BY w.start, w.place::BIGINT * 4294967296 + row, abs(w.start - callStart)`;
}

/** Visits the GPUs' work in order of its start. It holds none of it. */
export async function sweepWork(
  context: RunContext,
  gpus: WorkingGpu[],
  range: TimeRange | undefined,
  visit: (work: Work) => void,
): Promise<void> {
  const { run } = context;
  const threads = hostThreadsOf(run);
  const places = gpus.flatMap(({ tracks }, gpu) =>
    tracks.map((track) => ({ track, gpu, familyOf: track.stored.kind === 'kernel' ? familyIn(track.segment) : undefined })),
  );
  if (!places.length) return;
  const callTracks = run.tracks.filter(({ stored }) => isCall(stored));
  const callThreads = callTracks.map(({ process, stored }) => threads.get(process)?.get(stored.thread));
  const { fromNs, toNs } = range ?? { fromNs: -Infinity, toNs: Infinity };
  const [work, noScopes] = [new Work(), [] as HostLane[]];
  let lastPlace = -1;

  /** Without a call, `time` is the correlation id, which can hold a time of launch, and `length` is the thread. */
  function findLaunch(callPlace: number, time: number, length: number): void {
    const waitedNs = callPlace < 0 ? waitedNsOf(time) : undefined;
    work.callStart = callPlace < 0 ? work.start - (waitedNs ?? NaN) : time;
    work.callEnd = callPlace < 0 ? work.callStart : time + length;
    work.thread =
      callPlace >= 0 ? callThreads[callPlace] : waitedNs === undefined ? undefined : threads.get(work.track.process)?.get(length);
    work.hipCall = work.thread?.hipCallAround(work.callStart, work.callEnd);
    if (work.hipCall) {
      work.callStart = work.hipCall.start;
      work.callEnd = work.hipCall.end;
    }
    work.scopes = work.thread?.scopesAt(work.callStart) ?? noScopes;
  }

  function take([starts, durations, placeIds, rows, names, fields, callPlaces, times, lengths]: Float64Array[]): void {
    for (let at = 0; at < starts.length; at++) {
      // If several calls have its id, the nearest comes first.
      if (placeIds[at] === lastPlace && rows[at] === work.row) continue;
      const place = places[(lastPlace = placeIds[at])];
      work.track = place.track;
      work.gpu = place.gpu;
      work.row = rows[at];
      work.name = names[at];
      work.fields = fields[at];
      work.family = place.familyOf?.(work.name);
      work.layer = work.family === 'collective' ? COMMUNICATION : place.track.stored.kind === 'copy' ? COPY : COMPUTE;
      work.start = starts[at];
      work.end = starts[at] + durations[at];
      work.from = Math.max(work.start, fromNs);
      work.to = Math.min(work.end, toNs);
      work.isInside = work.to > work.from || (work.to === work.from && durations[at] === 0);
      findLaunch(callPlaces[at], times[at], lengths[at]);
      visit(work);
    }
  }

  const sql = workSql(
    run,
    places.map(({ track }) => track),
    callTracks,
    range ? reaches(range, gpus) : 'true',
  );
  for await (const columns of context.columns(sql)) take(columns);
}
