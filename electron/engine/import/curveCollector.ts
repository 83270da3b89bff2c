import type { CurveSink } from '../formats/common/sink';
import type { CurveIndex } from '../store/curve';
import type { CurveRecord, StoredCurve } from '../store/manifest';
import type { PageWriter } from '../store/pages';
import { sampledCurves } from './curveBuilder';
import { intern } from './eventRecorder';
import type { ParquetWriter } from './parquetWriter';
import { SideTable } from './sideTable';

export class CurveCollector implements CurveSink {
  readonly samples = new SideTable('samples', ['curve', 'time', 'value']);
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

  /** To be called once the samples have been flushed. */
  async finish(tables: ParquetWriter, laneFile: PageWriter): Promise<StoredCurve[]> {
    return [...this.written, ...(await sampledCurves(tables, laneFile, this.sampled))];
  }
}
