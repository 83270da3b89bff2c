import { sum } from 'd3-array';
import { LRUCache } from 'lru-cache';
import type { NameStats, Page, StatsQuery } from '../../../../shared/contract/kernels';
import type { EventKind } from '../../../../shared/model/events';
import { compareText } from '../../../../shared/model/text';
import type { TimeRange } from '../../../../shared/time/axis';
import type { RunTrack } from '../../capture/model';
import { nameIncludes, readableName } from '../../codecs/demangle';
import { perRun, type Context, type RunContext } from '../context';
import { labelOf } from '../labels';
import { sqlInteger, touches, withEvents } from '../tables';

/** `spreadNs` is the interquartile range. */
export type Aggregate = Omit<NameStats, 'label'> & { spreadNs: number };

/** Statistics by name over any tracks, largest total first. Events that end before they start, or have no times, are left out. */
export async function aggregate(
  sql: Context['sql'],
  allTracks: RunTrack[],
  kind: EventKind,
  byGrid = false,
  range?: TimeRange,
): Promise<Aggregate[]> {
  const tracks = allTracks.filter(({ stored, legend }) => stored.kind === kind && !legend);
  if (!tracks.length) return [];
  const length = range
    ? `least(start + duration, ${sqlInteger(range.toNs)}) - greatest(start, ${sqlInteger(range.fromNs)})`
    : 'duration';
  // Names are numbered across files first, so that no row carries a long string.
  const rows = await sql<Omit<Aggregate, 'kind' | 'share' | 'meanNs'>>(
    `${withEvents(tracks)},
    numbered AS MATERIALIZED (SELECT segment, name, text, dense_rank() OVER (ORDER BY text) AS number FROM names),
    totals AS (
      SELECT number, ${byGrid ? "coalesce(grid, '')" : "''"} AS size, count(*)::DOUBLE AS calls, sum(${length})::DOUBLE AS totalNs,
        min(${length})::DOUBLE AS minNs, max(${length})::DOUBLE AS maxNs, quantile_cont(${length}, [0.5, 0.95, 0.25, 0.75]) AS quantiles
      FROM events JOIN (SELECT segment, name, number FROM numbered) USING (segment, name) ${byGrid ? 'LEFT JOIN fields USING (segment, fields)' : ''}
      WHERE duration >= 0 AND ${touches(range)} GROUP BY number, size
    )
    SELECT text AS name, size AS grid, calls, totalNs, minNs, maxNs, quantiles[1]::DOUBLE AS medianNs, quantiles[2]::DOUBLE AS p95Ns,
      (quantiles[4] - quantiles[3])::DOUBLE AS spreadNs
    FROM totals JOIN (SELECT DISTINCT number, text FROM numbered) USING (number) ORDER BY totalNs DESC, number, size`,
  );
  const allNs = sum(rows, ({ totalNs }) => totalNs);
  return rows.map((row) => ({ ...row, kind, meanNs: row.totalNs / row.calls, share: allNs ? row.totalNs / allNs : 0 }));
}

/** A table asks for the same statistics again as it scrolls, sorts and filters. */
const recentOf = perRun(() => new LRUCache<string, Aggregate[]>({ max: 8 }));

export async function aggregateOf(
  context: RunContext,
  kind: EventKind,
  byGrid: boolean,
  range?: TimeRange,
): Promise<Aggregate[]> {
  const key = JSON.stringify([kind, byGrid, range]);
  const recent = recentOf(context);
  const all = recent.get(key) ?? (await aggregate(context.sql, context.run.tracks, kind, byGrid, range));
  recent.set(key, all);
  return all;
}

export async function stats(
  context: RunContext,
  { kind, byGrid, range, filter, sort, offset, limit }: StatsQuery,
): Promise<Page<NameStats>> {
  const rows = (await aggregateOf(context, kind, byGrid, range))
    .filter(({ name }) => nameIncludes(name, filter))
    .map((row) => ({ ...row, label: labelOf(context, kind, row.name) }));
  const { column, descending } = sort;
  const compare = (a: NameStats, b: NameStats): number =>
    column === 'label' || column === 'grid' ? compareText(a[column], b[column]) : a[column] - b[column];
  return {
    rowCount: rows.length,
    rows: rows
      .toSorted((a, b) => (descending ? compare(b, a) : compare(a, b)))
      .slice(offset, offset + limit)
      .map((row) => ({ ...row, demangled: row.name.startsWith('_Z') ? readableName(row.name) : undefined })),
  };
}
