import { range as countUp, max, min, pairs, sum } from 'd3-array';
import type { TimeRange } from '../../../shared/base/axis';
import type { Run, RunTrack } from '../capture/runs/model';
import type { RunContext } from './context';
import { separateParts } from './separateParts';
import { sqlInteger, tableOf } from './tables';
import type { WorkingGpu } from './workingGpus';

/** A long run is read in slices of time, so that DuckDB joins and sorts the next while one is used. If rows are in no order, each scans all calls, so they are few. */
const SLICE_ROWS = 300_000;
const MOST_SLICES = 8;
const FAR_NS = 2e17;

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
  return `w.start + w.duration >= ${sqlInteger(fromNs)} AND (w.start <= ${to} OR callStart <= ${to} OR w.start - greatest(0, w.launchWait) <= ${to}
    OR w.start IN (${[toNs, ...nextStarts].map(sqlInteger).join()}))`;
}

/** Tracks, each with its place among all of its sort. */
type Placed = [place: number, track: RunTrack][];

function eventsOf({ processes }: Run, tracks: Placed, condition: string): string {
  if (!tracks.length) return '(SELECT 0 AS place, -1 AS process, 0 AS start, 0 AS duration, 0 AS correlation)';
  const places = tracks.map(
    ([place, { segment, index, zeroTicks, process }]) =>
      `(${segment.number}::BIGINT, ${index}, ${place}, ${zeroTicks}::BIGINT, ${processes.indexOf(process)})`,
  );
  const files = tableOf(
    tracks.map(([, track]) => track),
    'events',
  );
  return `(SELECT place, process, e.start - zero AS start, duration, correlation, row, name, thread, launchWait FROM ${files} e
    JOIN (VALUES ${places.join()}) t(segment, track, place, zero, process) USING (segment, track) WHERE duration >= 0 AND ${condition})`;
}

/** A stretch of run time, and the correlation ids of the work that starts in it. */
type Slice = Record<'from' | 'to' | 'least' | 'most', string>;

async function slicesOf(context: RunContext, gpus: WorkingGpu[], work: Placed): Promise<Slice[]> {
  const fromNs = min(gpus, ({ span }) => span.fromNs) ?? 0;
  const toNs = max(gpus, ({ span }) => span.toNs) ?? 0;
  const count = toNs > fromNs ? Math.min(MOST_SLICES, Math.ceil(sum(work, ([, { stored }]) => stored.count) / SLICE_ROWS)) : 1;
  const edges = [-FAR_NS, ...countUp(1, count).map((slice) => fromNs + ((toNs - fromNs) * slice) / count), FAR_NS].map(
    sqlInteger,
  );
  if (count <= 1) return [{ from: edges[0], to: edges[1], least: '1', most: sqlInteger(Infinity) }];
  const ids = await context.sql<{ slice: number; least: string; most: string }>(
    `SELECT CASE ${edges
      .slice(1)
      .map((edge, slice) => `WHEN start < ${edge} THEN ${slice}`)
      .join(' ')} END AS slice,
      min(correlation)::VARCHAR AS least, max(correlation)::VARCHAR AS most FROM ${eventsOf(context.run, work, 'correlation > 0')} GROUP BY ALL`,
  );
  return pairs(edges).map(([from, to], index) => ({
    from,
    to,
    least: '1',
    most: '0',
    ...ids.find(({ slice }) => slice === index),
  }));
}

function sliceSql(run: Run, work: Placed, calls: Placed, { from, to, least, most }: Slice, condition: string): string {
  // The bounds in recorded time let whole files be skipped.
  const zeros = work.map(([, { zeroTicks }]) => zeroTicks).toSorted((a, b) => Number(a - b));
  const within = `e.start BETWEEN ${BigInt(from) + zeros[0]} AND ${BigInt(to) + zeros[zeros.length - 1]} AND e.start - zero >= ${from} AND e.start - zero < ${to}`;
  // Sorting is the larger cost, so it gets narrow columns and a key of sixteen bytes.
  return `SELECT COLUMNS(*)::DOUBLE FROM (
    SELECT w.start, w.duration, w.place, row::UINTEGER AS row, name, coalesce(callPlace, -1), coalesce(callStart, w.launchWait), coalesce(callDuration, thread, -1)
    FROM ${eventsOf(run, work, within)} w
    LEFT JOIN (SELECT place AS callPlace, process, start AS callStart, duration AS callDuration, correlation FROM ${eventsOf(run, calls, `correlation BETWEEN ${least} AND ${most}`)})
      USING (process, correlation)
    WHERE ${condition} ORDER BY 1, 3, 4
  )`;
}

/**
 * The work of each GPU and each process in order of time, joined to the calls of its process by correlation id. The columns are its start, duration, track, row
 * and name, and the call's track, start and duration. Without a call, those are -1, the work's `launchWait` and its thread.
 */
export async function* workRows(
  context: RunContext,
  gpus: WorkingGpu[],
  calls: RunTrack[],
  range: TimeRange | undefined,
): AsyncGenerator<Float64Array[]> {
  const work = gpus.flatMap(({ tracks }) => tracks);
  const condition = range ? reaches(range, gpus) : 'true';
  const slices: AsyncIterator<Float64Array[]>[] = [];
  // So each file is read only with the work of its own process, and a sweep has the state of few processes in use at a time.
  for (const part of separateParts(work, SLICE_ROWS)) {
    const processes = new Set(part.map(({ process }) => process));
    const [ownWork, ownCalls] = [work, calls].map((all) =>
      [...all.entries()].filter(([, { process }]) => processes.has(process)),
    );
    const ownGpus = gpus.filter(({ tracks }) => tracks.some(({ process }) => processes.has(process)));
    for (const slice of await slicesOf(context, ownGpus, ownWork))
      slices.push(context.columns(sliceSql(context.run, ownWork, ownCalls, slice, condition))[Symbol.asyncIterator]());
  }
  let ahead: Promise<IteratorResult<Float64Array[]>> | undefined = slices[0].next();
  try {
    for (const [index, slice] of slices.entries()) {
      let part = await ahead;
      ahead = slices.at(index + 1)?.next();
      // Its failure is raised when its turn comes.
      ahead?.catch(() => {});
      for (; part && !part.done; part = await slice.next()) yield part.value;
    }
  } finally {
    await Promise.allSettled(slices.map((slice) => slice.return?.()));
  }
}
