import type { TableName } from '../store/manifest';
import { Batch } from './batch';
import type { ParquetWriter } from './parquetWriter';

/** A table of doubles that is written a batch at a time. */
export class SideTable {
  private readonly name: TableName;
  readonly batch: Batch<string>;

  constructor(name: TableName, columns: string[]) {
    this.name = name;
    this.batch = new Batch(columns);
  }

  add(...values: number[]): void {
    this.batch.add(...values);
  }

  flush(tables: ParquetWriter, leastRows: number): void {
    if (this.batch.length < leastRows) return;
    tables.plain(this.name, this.batch);
    this.batch.length = 0;
  }
}
