import { groups } from 'd3-array';
import { compareText } from '../../../../shared/base/text';
import type { CounterValue } from '../../../../shared/contract/events';
import { passName } from '../../capture/counters/passes';
import type { Process, RunTrack, SourceTrack } from '../../capture/runs/model';
import type { RunContext } from '../../query/context';
import { counterTracks } from '../../query/counterSources';
import { sqlInteger, tableOf, withEvents, workItems, type EventRow } from '../../query/tables';

/** The same process in each other pass: the one with the same rank, by pid, among those of its host that ran kernels. */
function replaysOf({ run }: RunContext, process: Process): Process[] {
  const ranKernels = run.processes.filter(
    ({ host, tracks }) => host === process.host && tracks.some(({ stored }) => stored.kind === 'kernel'),
  );
  const passes = groups(
    ranKernels.toSorted((a, b) => compareText(a.prefix, b.prefix)),
    ({ pass }) => pass?.pass,
  ).map(([, members]) => members);
  const own = passes.find((members) => members.includes(process)) ?? [];
  return passes
    .filter((members) => members !== own && members.length === own.length)
    .map((members) => members[own.indexOf(process)]);
}

/** The dispatches with one name and grid, numbered in the order of their launch. */
function occurrences(tracks: SourceTrack[]): string {
  return `${withEvents(tracks)}, occurrences AS (
    SELECT segment, row, dispatch, row_number() OVER (ORDER BY dispatch, ticks, row) AS occurrence, count(*) OVER () AS total
    FROM events JOIN names USING (segment, name) LEFT JOIN fields USING (segment, fields)
    WHERE text = $name AND ${workItems('grid')} IS NOT DISTINCT FROM ${workItems('$grid::VARCHAR')}
  )`;
}

async function valuesOf(
  context: RunContext,
  process: Process,
  dispatches: string,
  parameters?: Record<string, string>,
): Promise<CounterValue[]> {
  const tracks = counterTracks(process);
  const rows = await context.sql<{ name: number; value: number }>(
    `SELECT name, value FROM ${tableOf(tracks, 'counters')} WHERE track IN (${tracks.map(({ index }) => index).join()}) AND dispatch IN (${dispatches})`,
    parameters,
  );
  const { counters } = tracks[0].source.segment.manifest;
  return rows.map(({ name, value }) => ({ name: counters[name].name, value, pass: process.pass ? passName(process) : null }));
}

/** A dispatch's own counters, and those of its replays, which are matched by name, grid and occurrence since ids can differ. */
export async function countersOf(context: RunContext, track: RunTrack, event: EventRow, grid: string): Promise<CounterValue[]> {
  const { process, segment } = track;
  const parameters = { name: segment.names[event.name], grid };
  const values: CounterValue[] = [];
  if (process.counters.length && event.dispatch >= 0) {
    values.push(...(await valuesOf(context, process, sqlInteger(event.dispatch))));
  } else if (process.counters.length && event.correlation > 0) {
    // A ROCm 6.2 kernel trace has no dispatch ids.
    const sameCall = `${withEvents(counterTracks(process))} SELECT dispatch FROM events JOIN names USING (segment, name) WHERE text = $name AND correlation = ${sqlInteger(event.correlation)}`;
    values.push(...(await valuesOf(context, process, sameCall, { name: parameters.name })));
  }

  const replays = replaysOf(context, process)
    .filter(({ counters }) => counters.length)
    .toSorted((a, b) => Number(b.pass?.joined ?? false) - Number(a.pass?.joined ?? false));
  if (replays.length) {
    const [own] = await context.sql<{ occurrence: bigint; total: bigint }>(
      `${occurrences(process.tracks.filter(({ stored }) => stored.kind === 'kernel'))} SELECT occurrence, total FROM occurrences WHERE segment = ${segment.number} AND row = ${event.row}`,
      parameters,
    );
    for (const replay of replays) {
      // Where a pass has more or fewer of these dispatches, there is no telling which is the same.
      const same = `${occurrences(counterTracks(replay))} SELECT dispatch FROM occurrences WHERE occurrence = ${own.occurrence} AND total = ${own.total}`;
      values.push(...(await valuesOf(context, replay, same, parameters)));
    }
  }
  // A counter that several passes have is given once.
  return [...new Map(values.toReversed().map((value) => [value.name, value])).values()].toSorted((a, b) =>
    compareText(a.name, b.name),
  );
}
