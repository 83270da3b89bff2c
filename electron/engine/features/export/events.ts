import { writeFile } from 'node:fs/promises';
import type { ExportQuery, ExportReply } from '../../../../shared/contract/export';
import type { RunTrack } from '../../capture/runs/model';
import type { ExportedTrack } from '../../formats/common/exportedTracks';
import type { RunContext } from '../../query/context';
import { touches, withEvents } from '../../query/tables';
import { sqlText } from '../../store/duckdb';
import { OWN_DISPATCH_IDS } from '../../store/manifest';
import { chromeTrace } from './chromeTrace';
import { writeTarget, type Guard } from './target';

export function describeTrack({ run }: RunContext, { stored, process, gpu }: RunTrack): ExportedTrack {
  const { kind, label, thread, role, section } = stored;
  return {
    kind,
    track: label,
    process: run.processes.indexOf(process),
    host: process.host ?? undefined,
    pid: stored.pid ?? process.pid,
    rank: process.rank,
    thread,
    gpu: gpu?.id.slice(gpu.id.indexOf('/') + 1),
    gpu_arch: gpu?.arch ?? undefined,
    gpu_name: gpu?.name ?? undefined,
    gpu_label: gpu?.label,
    gpu_node: gpu?.nodeId ?? undefined,
    role,
    section,
  };
}

const trackColumns = {
  kind: 'VARCHAR',
  track: 'VARCHAR',
  host: 'VARCHAR',
  process: 'BIGINT',
  pid: 'BIGINT',
  rank: 'BIGINT',
  thread: 'BIGINT',
  gpu: 'VARCHAR',
  gpu_arch: 'VARCHAR',
  gpu_name: 'VARCHAR',
  gpu_label: 'VARCHAR',
  gpu_node: 'BIGINT',
  role: 'VARCHAR',
  section: 'VARCHAR',
};

/** A spreadsheet runs text that begins with one of these signs. A quote is guarded too, so that reading can undo it. */
const guarded = (text: string): string => `regexp_replace(${text}, '^([=+\\-@''\\t\\r])', '''\\1')`;

async function writeTable(context: RunContext, { format, range }: ExportQuery, path: string): Promise<void> {
  const { tracks } = context.run;
  const text = (value: string): string => (format === 'csv' ? guarded(value) : value);
  const described = Object.entries(trackColumns).map(
    ([column, type]) => `${type === 'VARCHAR' ? text(`d."${column}"`) : `d."${column}"`} AS "${column}"`,
  );
  const shape = sqlText(JSON.stringify([{ place: 'INTEGER', ...trackColumns }]));
  await context.sql(
    `COPY (${withEvents(tracks)}, described AS MATERIALIZED (SELECT unnest(from_json($tracks, ${shape})) AS d)
      SELECT ${described[0]}, ${text('text')} AS name, ticks AS start_ns, ticks + duration AS end_ns, duration AS duration_ns, ${described.slice(1).join()},
        CASE WHEN correlation > 0 THEN correlation END AS correlation, CASE WHEN events.thread >= 0 THEN events.thread END AS calling_thread,
        CASE WHEN dispatch BETWEEN 0 AND ${OWN_DISPATCH_IDS - 1} THEN dispatch END AS dispatch, json AS details
      FROM events JOIN names USING (segment, name) LEFT JOIN fields USING (segment, fields) JOIN described ON d.place = events.place
      WHERE ${touches(range)}
    ) TO ${sqlText(path)} (FORMAT ${format === 'csv' ? 'csv, HEADER' : 'parquet, COMPRESSION zstd'}, USE_TMP_FILE false)`,
    { tracks: JSON.stringify(tracks.map((track, place) => ({ place, ...describeTrack(context, track) }))) },
  );
}

/** Writes a run's events for other tools. The file appears only when it is whole. */
export async function exportEvents(context: RunContext, query: ExportQuery, guard: Guard): Promise<ExportReply> {
  const { run, capture } = context;
  const { path, format, range } = query;
  if (run.info.unit === 'cycles') return { refusal: 'This run has only cycles, and an export holds nanoseconds.' };
  if (capture.provisional) return { refusal: 'Some files are still being read. Export when they are.' };
  const [{ timed, untimed }] = await context.sql<{ timed: number; untimed: number }>(
    `${withEvents(run.tracks)} SELECT count(start)::DOUBLE AS timed, (count(*) - count(start))::DOUBLE AS untimed FROM events WHERE ${touches(range)}`,
  );
  const refused = await writeTarget(guard, path, (partial) =>
    format === 'chrome'
      ? writeFile(
          partial,
          chromeTrace(
            context,
            run.tracks.map((track) => describeTrack(context, track)),
            range,
          ),
        )
      : writeTable(context, query, partial),
  );
  if (refused) return refused;
  return format === 'chrome' ? { events: timed, leftOut: untimed } : { events: timed + untimed, leftOut: 0 };
}
