import type { CounterTotals } from '../../../shared/contract/counters';
import type { CounterSink } from '../formats/common/sink';
import type { StoredCounter } from '../store/manifest';
import { Batch, counterColumns } from './batch';
import { intern } from './eventRecorder';
import type { ParquetWriter } from './parquetWriter';

/** Holds counter values until they are written, and adds up each counter's totals. */
export class CounterCollector implements CounterSink {
  readonly stored: StoredCounter[] = [];
  private readonly rows = new Batch(counterColumns);
  private readonly ids = new Map<string, number>();

  add(track: number, dispatch: number, name: string, value: number): void {
    const id = this.idOf(track, name, value);
    const totals = this.stored[id];
    totals.dispatches++;
    totals.sum += value;
    totals.min = Math.min(totals.min, value);
    totals.max = Math.max(totals.max, value);
    const at = this.rows.addRow();
    const { columns } = this.rows;
    columns.track[at] = track;
    columns.dispatch[at] = dispatch;
    columns.name[at] = id;
    columns.value[at] = value;
  }

  totals(track: number, name: string, totals: CounterTotals): void {
    Object.assign(this.stored[this.idOf(track, name, 0)], totals);
  }

  flush(tables: ParquetWriter, leastRows: number): void {
    if (this.rows.length < leastRows) return;
    tables.counters(this.rows);
    this.rows.length = 0;
  }

  private idOf(track: number, name: string, value: number): number {
    const first = (): StoredCounter => ({ track, name, dispatches: 0, sum: 0, min: value, max: value });
    return intern(this.ids, `${track} ${name}`, this.stored, first);
  }
}
