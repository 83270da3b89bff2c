import type { EventFields } from '../../../shared/model/fields';
import { MEMORY_CURVE } from '../formats/common/rocprofTracks';
import { CurveWriter } from '../store/curve';
import { rowsIn } from '../store/duckdb';
import type { CurveRecord, StoredCurve, StoredTrack } from '../store/manifest';
import type { PageWriter } from '../store/pages';
import type { ParquetWriter } from './parquetWriter';

/** The last value holds to the end of what the file records. */
function finished(curve: CurveRecord, writer: CurveWriter, lastNs: number, endNs: number): StoredCurve {
  writer.add(Math.max(lastNs + 1, endNs), NaN);
  return { ...curve, index: writer.finish() };
}

/** `samples` has the columns of curve, time and value, in the order of time. */
export async function sampledCurves(
  samples: AsyncIterable<ArrayLike<number>[]>,
  file: PageWriter,
  records: CurveRecord[],
): Promise<StoredCurve[]> {
  const writers = new Map<number, { writer: CurveWriter; lastNs: number }>();
  for await (const [curves, times, values] of samples) {
    for (let row = 0; row < curves.length; row++) {
      const curve = curves[row];
      const own = writers.get(curve) ?? { writer: new CurveWriter(file), lastNs: 0 };
      writers.set(curve, own);
      own.writer.add((own.lastNs = times[row]), values[row]);
    }
  }

  return [...writers].map(([curve, { writer, lastNs }]) => finished(records[curve], writer, lastNs, -Infinity));
}

/** What each agent has in use, from the allocations of any format. A free names only an address. */
export async function memoryCurves(
  tables: ParquetWriter,
  file: PageWriter,
  tracks: StoredTrack[],
  baseTicks: bigint,
): Promise<StoredCurve[]> {
  const allocating = tracks.flatMap(({ kind, count }, id) => (kind === 'allocation' && count ? [id] : []));
  const events = tables.written('events');
  const fields = tables.written('fields');
  if (!allocating.length || !events || !fields) return [];
  const curves = new Map<string, { record: CurveRecord; writer: CurveWriter; bytes: number; lastNs: number }>();
  const live = new Map<string, { key: string; bytes: number }>();
  const sql = `SELECT track, (start - ${baseTicks})::DOUBLE AS time, json FROM ${events} e JOIN ${fields} f ON f.id = e.fields
    WHERE track IN (${allocating.join()}) AND start IS NOT NULL ORDER BY time, row`;
  const change = (key: string, time: number, bytes: number): void => {
    const curve = curves.get(key);
    curve?.writer.add((curve.lastNs = time), (curve.bytes += bytes));
  };
  for await (const rows of tables.read(sql, rowsIn<[number, number, string]>)) {
    for (const [track, time, json] of rows) {
      const { process } = tracks[track];
      const { address, agent, bytes } = JSON.parse(json) as EventFields;
      const place = `${process} ${address}`;
      const freed = address === undefined ? undefined : live.get(place);
      if (freed) change(freed.key, time, -freed.bytes);
      live.delete(place);
      if (!address || !agent || !bytes) continue;
      const key = `${process} ${agent}`;
      const record = {
        process,
        agent: /^\d+$/.test(agent) ? `Agent ${agent}` : agent,
        ...MEMORY_CURVE,
        description: 'Allocated while the trace ran, and not yet freed.',
      };
      if (!curves.has(key)) curves.set(key, { record, writer: new CurveWriter(file), bytes: 0, lastNs: time });
      live.set(place, { key, bytes });
      change(key, time, bytes);
    }
  }
  const endNs = tracks.reduce((latest, { extent }) => Math.max(latest, extent?.toNs ?? -Infinity), -Infinity);
  return [...curves.values()].map(({ record, writer, lastNs }) => finished(record, writer, lastNs, endNs));
}
