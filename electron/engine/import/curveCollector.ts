import { range } from 'd3-array';
import type { CurveSink } from '../formats/common/sink';
import type { CurveIndex } from '../store/curve';
import { columnsIn } from '../store/duckdb';
import type { CurveRecord, StoredCurve } from '../store/manifest';
import type { PageWriter } from '../store/pages';
import { sampledCurves } from './curveBuilder';
import { intern } from './eventRecorder';
import type { ParquetWriter } from './parquetWriter';
import { SideTable } from './sideTable';

/** Fewer are sorted in memory, which spares starting DuckDB. */
const MOST_HELD_SAMPLES = 1 << 20;

export class CurveCollector implements CurveSink {
  private readonly samples = new SideTable('samples', ['curve', 'time', 'value']);
  private readonly written: StoredCurve[] = [];
  private readonly sampled: CurveRecord[] = [];
  private readonly ids = new Map<string, number>();

  series(curve: CurveRecord): number {
    return intern(this.ids, JSON.stringify(curve), this.sampled, () => ({ ...curve }));
  }

  sample(series: number, time: number, value: number): void {
    if (!Number.isNaN(time)) this.samples.add(series, time, value);
  }

  amend(series: number, more: Partial<CurveRecord>): void {
    Object.assign(this.sampled[series], more);
  }

  add(curve: CurveRecord, index: CurveIndex): void {
    if (index.count) this.written.push({ ...curve, index });
  }

  flush(tables: ParquetWriter): void {
    this.samples.flush(tables, MOST_HELD_SAMPLES);
  }

  async finish(tables: ParquetWriter, laneFile: PageWriter): Promise<StoredCurve[]> {
    const curves = await sampledCurves(this.inOrder(tables), laneFile, this.sampled);
    return [...this.written, ...curves];
  }

  /** Samples come in any order. This gives the columns of curve, time and value, sorted by the first two. */
  private async *inOrder(tables: ParquetWriter): AsyncGenerator<ArrayLike<number>[]> {
    if (tables.written('samples')) {
      this.samples.flush(tables, 1);
      yield* tables.read(`SELECT curve, time, value FROM ${tables.written('samples')} ORDER BY curve, time, row`, columnsIn);
      return await tables.remove('samples');
    }
    const { columns, length } = this.samples.batch;
    const { curve, time, value } = columns;
    const order = range(length).sort((a, b) => curve[a] - curve[b] || time[a] - time[b]);
    yield [curve, time, value].map((column) => order.map((row) => column[row]));
  }
}
