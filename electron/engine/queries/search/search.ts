import { groups } from 'd3-array';
import type { SearchHits, SearchQuery, SearchStep, SearchStepQuery } from '../../../../shared/contract/search';
import { trackAt, type RunTrack } from '../../capture/model';
import { nameIncludes } from '../../codecs/demangle';
import type { RunContext } from '../context';
import { place } from '../events/placing';
import { eventColumns, sqlInteger, withEvents, type EventRow } from '../tables';
import { searchWaves, stepWaves } from '../waves/search';

const HIT_BUCKETS = 1000;
const MOST_HITS = 60_000;

/** Defines `matches`, over the tracks of just the files that hold a matching name; nothing if none does. */
function withMatches({ run }: RunContext, text: string): { tracks: RunTrack[]; sql: string } | undefined {
  const wanted = groups(run.tracks, ({ segment }) => segment).flatMap(([segment, tracks]) => {
    const ids = segment.names.flatMap((name, id) => (nameIncludes(name, text) ? [id] : []));
    return ids.length
      ? [{ tracks, sql: `SELECT ${segment.number}::BIGINT AS segment, unnest('[${ids.join()}]'::INTEGER[]) AS name` }]
      : [];
  });
  const tracks = wanted.flatMap((part) => part.tracks);
  if (!tracks.length) return undefined;
  const names = wanted.map(({ sql }) => sql).join(' UNION ALL ');
  return {
    tracks,
    sql: `${withEvents(tracks)}, matches AS NOT MATERIALIZED (SELECT * FROM events SEMI JOIN (${names}) USING (segment, name) WHERE start IS NOT NULL)`,
  };
}

export async function search(context: RunContext, { run, text, range }: SearchQuery): Promise<SearchHits> {
  if (context.run.engine) return searchWaves(context, { run, text, range });
  const matches = withMatches(context, text);
  if (!matches) return { count: 0, tracks: [] };
  const [from, to] = [sqlInteger(range.fromNs), sqlInteger(range.toNs)];
  const bucketNs = sqlInteger(Math.max(1, (range.toNs - range.fromNs) / HIT_BUCKETS));
  const rows = await context.sql<{ place: number; startNs: number; total: number }>(
    `${matches.sql} SELECT place, min(start)::DOUBLE AS startNs, sum(count(*)) OVER ()::DOUBLE AS total FROM matches
    WHERE start BETWEEN ${from} AND ${to} GROUP BY place, (start - ${from}) // ${bucketNs} ORDER BY place, startNs LIMIT ${MOST_HITS}`,
  );
  const tracks = groups(rows, (row) => matches.tracks[row.place].key).map(([track, hits]) => ({
    track,
    timesNs: Float64Array.from(hits, ({ startNs }) => startNs),
  }));
  return { count: rows[0]?.total ?? 0, tracks };
}

/** The match after or before an event or a time. It wraps around at the ends. */
export async function searchStep(context: RunContext, query: SearchStepQuery): Promise<SearchStep | null> {
  if (context.run.engine) return stepWaves(context, query);
  const { text, after, fromNs, direction } = query;
  const matches = withMatches(context, text);
  if (!matches) return null;
  const beyond = (sign: string, start: number, index: number, row: number): string =>
    `start ${sign}= ${sqlInteger(start)} AND (start ${sign} ${sqlInteger(start)} OR place ${sign} ${index} OR (place = ${index} AND row ${sign} ${row}))`;
  const current = after && place(context, after);
  const index = current ? matches.tracks.indexOf(trackAt(context.run, current) as RunTrack) : -1;
  const sign = direction > 0 ? '>' : '<';
  const ahead =
    current && index >= 0
      ? beyond(sign, current.startNs, index, current.row)
      : `start ${sign}= ${sqlInteger(current?.startNs ?? fromNs)}`;
  const order = ['start', 'place', 'row'].map((column) => `matches.${column} ${direction > 0 ? 'ASC' : 'DESC'}`).join();
  const first = async (condition: string): Promise<EventRow | undefined> =>
    (
      await context.sql<EventRow>(
        `${matches.sql} SELECT ${eventColumns} FROM (SELECT * FROM matches WHERE ${condition} ORDER BY ${order} LIMIT 1)`,
      )
    )[0];

  const row = (await first(ahead)) ?? (await first('true'));
  const event = row && place(context, { track: matches.tracks[row.place].key, row: row.row, startTicks: row.ticks });
  if (!row || !event) return null;
  const [{ before }] = await context.sql<{ before: number }>(
    `${matches.sql} SELECT count(*)::DOUBLE AS before FROM matches WHERE ${beyond('<', row.start, row.place, row.row)}`,
  );
  return { event, position: before + 1 };
}
