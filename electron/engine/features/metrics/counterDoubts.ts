import { groups } from 'd3-array';
import { listed, plural } from '../../../../shared/base/text';
import { toDiagnostic, type Diagnostic } from '../../../../shared/model/diagnostics';
import { hasRoundedTimes, type Process } from '../../capture/runs/model';
import type { RunContext } from '../../query/context';
import { counterTracks } from '../../query/counterSources';
import { tableOf, withEvents } from '../../query/tables';

// The counter values that cannot be true.

/** No GPU has a faster clock, and no profiler counts for longer than this around a dispatch. */
const MOST_GHZ = 5;
const MOST_OVERHANG_NS = 1e6;
const MOST_XCDS = 8;
/** Such a value is a difference that went below zero. */
const LEAST_WRAPPED = 2 ** 62;

const isOfCycles = (name: string): boolean => /^GRBM_(GUI_ACTIVE|COUNT)$/.test(name);
const isOfWaves = (name: string): boolean => /^SQ_WAVES(_sum)?$/.test(name);

/** A value in doubt. `counter` is its place in its file's list. */
export interface DoubtedValue {
  track: number;
  dispatch: number;
  counter: number;
  why: keyof typeof texts;
  /** Whether its kernel has dispatches without a doubt, which can stand for it. */
  hasOthers: boolean;
}

const texts = {
  cycles: `would take a clock of over ${MOST_GHZ} GHz`,
  waves: 'are at most half or at least twice those of identical launches',
  wrapped: 'are a count that has wrapped around',
};

async function doubtedIn({ capture, lastingSql }: RunContext, process: Process): Promise<DoubtedValue[]> {
  const tracks = counterTracks(process);
  const { counters } = tracks[0].source.segment.manifest;
  const hasTimes = !hasRoundedTimes(process);
  const checks = process.counters.flatMap(({ stored, track }) => {
    const xcds = capture.agents.gpu(process, track.stored.agent)?.hardware.xcds ?? MOST_XCDS;
    const ghz = MOST_GHZ * Math.max(xcds, 1);
    const id = counters.indexOf(stored);
    if (stored.max >= LEAST_WRAPPED) return [`(${id}, 'wrapped', 0)`];
    if (isOfCycles(stored.name) && hasTimes && stored.max > ghz * MOST_OVERHANG_NS) return [`(${id}, 'cycles', ${ghz})`];
    return isOfWaves(stored.name) && stored.min < stored.max ? [`(${id}, 'waves', 0)`] : [];
  });
  if (!checks.length) return [];
  return lastingSql<DoubtedValue>(
    `${withEvents(tracks)}, checks(counter, why, ghz) AS (VALUES ${checks.join()}),
    checked AS (
      SELECT track, dispatch, counter, why, e.name, CASE why
        WHEN 'wrapped' THEN value >= ${LEAST_WRAPPED}
        WHEN 'cycles' THEN duration > 0 AND value > ghz * (duration + ${MOST_OVERHANG_NS})
        ELSE grid <> '' AND (2 * value <= usual OR value >= 2 * usual) END IS TRUE AS isDoubted
      FROM (
        SELECT track, dispatch, counter, why, ghz, e.name, duration, grid, value,
          quantile_disc(value, 0.5) FILTER (value > 0) OVER (PARTITION BY counter, e.name, fields) AS usual
        FROM (SELECT track, dispatch, name AS counter, value FROM ${tableOf(tracks, 'counters')}) JOIN checks USING (counter)
        JOIN events e USING (track, dispatch) LEFT JOIN fields USING (segment, fields)
      ) e
    )
    SELECT DISTINCT track, dispatch::DOUBLE AS dispatch, counter, why, bool_or(NOT isDoubted) OVER (PARTITION BY counter, name) AS hasOthers
    FROM checked QUALIFY isDoubted`,
  );
}

function toDoubts(process: Process, values: DoubtedValue[]): Diagnostic[] {
  const { source } = process.counters[0].track;
  return groups(values, ({ why }) => why).map(([why, same]) => {
    const names = listed([...new Set(same.map(({ counter }) => source.segment.manifest.counters[counter].name))], 3);
    const cause = `In ${plural(same.length, 'dispatch', 'dispatches')}, the values of ${names} ${texts[why]}. They are left out of the metrics.`;
    const remedy = 'Collect them again, with nothing else on the GPU.';
    return toDiagnostic({ code: 'implausible-counter', count: same.length, cause, remedy }, source.name);
  });
}

const doubtedByProcess = new WeakMap<Process, DoubtedValue[]>();

/** For a process that has counters. */
export async function doubtedValues(context: RunContext, process: Process): Promise<DoubtedValue[]> {
  const values = doubtedByProcess.get(process) ?? (await doubtedIn(context, process));
  doubtedByProcess.set(process, values);
  return values;
}

export async function counterDoubts(context: RunContext): Promise<Diagnostic[]> {
  const counting = context.run.processes.filter(({ counters }) => counters.length);
  const found = await Promise.all(counting.map(async (process) => toDoubts(process, await doubtedValues(context, process))));
  return found.flat();
}
