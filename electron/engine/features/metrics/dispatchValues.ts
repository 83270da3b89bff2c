import { group } from 'd3-array';
import type { Page } from '../../../../shared/contract/common';
import type { DispatchValues, DispatchValuesQuery } from '../../../../shared/contract/metrics';
import type { Agent } from '../../../../shared/model/agents';
import type { Process, RunTrack, SourceTrack } from '../../capture/runs/model';
import type { RunContext } from '../../query/context';
import { byRank, counterTracks, sourcesOf } from '../../query/counterSources';
import { eventColumns, tableOf, withEvents, workItems, type EventRow } from '../../query/tables';
import { gpuKindsOf } from './kernelValues';

export interface JoinedDispatch extends DispatchValues {
  gpu?: Agent;
  startNs: number | null;
}

interface Row extends Omit<EventRow, 'start' | 'duration'> {
  start: number | null;
  duration: number | null;
  grid: string | null;
  items: number | null;
}

/** A process's dispatches in the order of their launch, grouped by what makes two of them alike: name and grid. */
async function dispatchesOf(
  { lastingSql }: RunContext,
  tracks: SourceTrack[],
  name: string | undefined,
): Promise<Map<string, Row[]>> {
  const rows = await lastingSql<Row>(
    `${withEvents(tracks)} SELECT ${eventColumns}, grid, ${workItems('grid')} AS items FROM events LEFT JOIN fields USING (segment, fields)
    ${name === undefined ? '' : 'SEMI JOIN (SELECT * FROM names WHERE text = $name) USING (segment, name)'} ORDER BY events.dispatch, events.ticks, events.row`,
    name === undefined ? undefined : { name },
  );
  return group(rows, (row) => `${row.items} ${tracks[row.place].source.segment.names[row.name]}`);
}

/** By dispatch id, then by the counter's place in `names`. */
async function valuesOf(
  { lastingSql }: RunContext,
  process: Process,
  names: (string | undefined)[],
): Promise<Map<number, [column: number, value: number][]>> {
  const tracks = counterTracks(process);
  const { counters } = tracks[0].source.segment.manifest;
  const ids = process.counters.filter(({ stored }) => names.includes(stored.name)).map(({ stored }) => counters.indexOf(stored));
  const rows = await lastingSql<{ dispatch: number; name: number; value: number }>(
    `SELECT dispatch::DOUBLE AS dispatch, name, avg(value) AS value FROM ${tableOf(tracks, 'counters')} WHERE name IN (${[-1, ...ids].join()}) GROUP BY ALL`,
  );
  return new Map(
    [...group(rows, ({ dispatch }) => dispatch)].map(([dispatch, same]) => [
      dispatch,
      same.map(({ name, value }) => [names.indexOf(counters[name].name), value]),
    ]),
  );
}

/**
 * The timeline's dispatches with their values from every pass. Replays are matched by name, grid and occurrence. Where a pass has
 * more or fewer of some dispatches, there is no telling which is which, so its own are added as rows of their own.
 */
export async function joinDispatches(
  context: RunContext,
  counters: string[],
  siblings: boolean,
  name?: string,
): Promise<JoinedDispatch[]> {
  const { run, capture } = context;
  const kernelTracks = group(
    run.tracks.filter(({ stored }) => stored.kind === 'kernel'),
    ({ process }) => process,
  );
  const ranks = byRank([...kernelTracks.keys()]);
  const joined: JoinedDispatch[] = [];
  const add = (
    row: Row,
    occurrence: number,
    rest: Pick<JoinedDispatch, 'gpu' | 'event' | 'onlyIn' | 'startNs'>,
  ): JoinedDispatch => {
    const durationNs = row.duration !== null && row.duration >= 0 ? row.duration : null;
    return joined[
      joined.push({ occurrence: occurrence + 1, grid: row.grid ?? '', durationNs, values: counters.map(() => null), ...rest }) - 1
    ];
  };

  const timeline = new Map<Process, { alike: Map<string, JoinedDispatch[]>; byId: Map<number, JoinedDispatch> }>();
  for (const process of ranks) {
    const tracks = kernelTracks.get(process) as RunTrack[];
    const alike = new Map<string, JoinedDispatch[]>();
    const byId = new Map<number, JoinedDispatch>();
    for (const [key, rows] of await dispatchesOf(context, tracks, name)) {
      const added = rows.map((row, at) => {
        const { key: track, gpu } = tracks[row.place];
        return add(row, at, {
          gpu,
          startNs: row.start,
          onlyIn: null,
          event: row.start === null ? null : { track, row: row.row, startTicks: row.ticks },
        });
      });
      alike.set(key, added);
      for (const [at, { dispatch }] of rows.entries()) if (dispatch >= 0) byId.set(dispatch, added[at]);
    }
    timeline.set(process, { alike, byId });
  }
  joined.sort((a, b) => (a.startNs ?? 0) - (b.startNs ?? 0));

  const sources = sourcesOf(context).filter(({ sibling }) => siblings || !sibling);
  for (const source of sources) {
    const wanted = counters.map((counter) => (sources.find(({ names }) => names.has(counter)) === source ? counter : undefined));
    for (const [rank, process] of wanted.some(Boolean) ? source.processes.entries() : []) {
      const tracks = counterTracks(process);
      const own = timeline.get(process);
      const counterpart = own ?? (source.processes.length === ranks.length ? timeline.get(ranks[rank]) : undefined);
      const [alike, values] = await Promise.all([dispatchesOf(context, tracks, name), valuesOf(context, process, wanted)]);
      for (const [key, rows] of alike) {
        const same = counterpart?.alike.get(key);
        for (const [at, row] of rows.entries()) {
          const gpu = capture.agents.gpu(process, tracks[row.place].stored.agent);
          const match =
            own?.byId.get(row.dispatch) ??
            (same?.length === rows.length ? same[at] : add(row, at, { gpu, startNs: null, event: null, onlyIn: source.label }));
          for (const [column, value] of values.get(row.dispatch) ?? []) match.values[column] = value;
        }
      }
    }
  }
  return joined;
}

export async function dispatchValues(
  context: RunContext,
  { name, gpuKind, counters, siblings, offset, limit }: DispatchValuesQuery,
): Promise<Page<DispatchValues>> {
  const all = (await joinDispatches(context, counters, siblings, name)).filter(({ gpu }) => gpuKindsOf(context)(gpu) === gpuKind);
  return {
    rowCount: all.length,
    rows: all.slice(offset, offset + limit).map(({ occurrence, grid, durationNs, event, onlyIn, values }) => ({
      occurrence,
      grid,
      durationNs,
      event,
      onlyIn,
      values,
    })),
  };
}
