import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { ParquetFile, type ParquetColumn } from '../codecs/parquet/file';
import { readParquet } from '../store/duckdb';
import { NO_WAIT, type TableName } from '../store/manifest';
import type { Batch, CounterBatch, EventBatch } from './batch';

const NAMES_IN_A_GROUP = 100_000;
/** A file is held whole while its checksum is taken. */
const ROWS_IN_A_FILE = 1_000_000;

export interface FieldsRow {
  id: number;
  grid: string;
  json: string;
}

const numberedFrom = (first: number, type: 'int32' | 'int64' = 'int64'): ParquetColumn => ({
  type,
  first: BigInt(first),
  step: 1,
});

/** Writes a segment's tables, one row group for each batch. */
export class ParquetWriter {
  private readonly connect: () => Promise<DuckDBConnection>;
  private readonly folder: string;
  private readonly segment: number;
  private readonly paths: [TableName, string][] = [];
  private readonly open = new Map<TableName, ParquetFile>();
  private rowsWritten = 0;

  constructor(connect: () => Promise<DuckDBConnection>, folder: string, segment: number) {
    this.connect = connect;
    this.folder = folder;
    this.segment = segment;
  }

  /** `start` becomes the recorded 64-bit time. It and `duration` are NULL for an event without times. */
  events({ columns, length }: EventBatch, waits: Float64Array | undefined, firstRow: number, baseTicks: bigint): void {
    const of = (column: keyof typeof columns, type: 'int32' | 'int64' = 'int64', base?: bigint): ParquetColumn => ({
      type,
      values: columns[column].subarray(0, length),
      base,
    });
    this.write('events', length, {
      row: numberedFrom(firstRow),
      track: of('track', 'int32'),
      name: of('name', 'int32'),
      start: of('start', 'int64', baseTicks),
      duration: of('duration'),
      correlation: of('correlation'),
      thread: of('thread'),
      dispatch: of('dispatch'),
      fields: of('fields'),
      launchWait: waits ? { type: 'int64', values: waits } : { type: 'int64', first: BigInt(NO_WAIT), step: 0 },
    });
  }

  counters({ columns, length }: CounterBatch): void {
    const of = (column: keyof typeof columns, type: 'int32' | 'int64'): ParquetColumn => ({
      type,
      values: columns[column].subarray(0, length),
    });
    this.write('counters', length, {
      track: of('track', 'int32'),
      dispatch: of('dispatch', 'int64'),
      name: of('name', 'int32'),
      value: { type: 'double', values: columns.value.subarray(0, length) },
    });
  }

  fields(rows: FieldsRow[]): void {
    this.write('fields', rows.length, {
      id: { type: 'int64', values: Float64Array.from(rows, ({ id }) => id) },
      grid: { type: 'text', values: rows.map(({ grid }) => grid) },
      json: { type: 'text', values: rows.map(({ json }) => json) },
    });
  }

  names(names: string[]): void {
    for (let first = 0; first < names.length; first += NAMES_IN_A_GROUP) {
      const values = names.slice(first, first + NAMES_IN_A_GROUP);
      this.write('names', values.length, { id: numberedFrom(first, 'int32'), text: { type: 'text', values } });
    }
  }

  /** Columns of doubles, as they are. `row` keeps their order. */
  plain(table: TableName, { columns, length }: Batch<string>): void {
    const doubles = Object.entries(columns).map(
      ([name, values]) => [name, { type: 'double', values: values.subarray(0, length) }] as const,
    );
    this.write(table, length, { row: numberedFrom(this.rowsWritten), ...Object.fromEntries(doubles) });
  }

  /** What to select from, to read a table back. Nothing if it has no rows. */
  written(table: TableName): string | undefined {
    this.close();
    const paths = this.paths.flatMap(([name, path]) => (name === table ? [path] : []));
    return paths.length ? readParquet(paths) : undefined;
  }

  async *read<Part>(
    sql: string,
    parts: (connection: DuckDBConnection, sql: string) => AsyncGenerator<Part>,
  ): AsyncGenerator<Part> {
    const connection = await this.connect();
    try {
      yield* parts(connection, sql);
    } finally {
      connection.closeSync();
    }
  }

  async remove(table: TableName): Promise<void> {
    for (const [name, path] of this.paths) if (name === table) await rm(path);
  }

  /** Ends the files that are being written. More rows go to new ones. */
  close(): void {
    for (const file of this.open.values()) file.close();
    this.open.clear();
  }

  private write(table: TableName, rows: number, columns: Record<string, ParquetColumn>): void {
    let file = this.open.get(table);
    if (!file) {
      const path = join(this.folder, `${table}-${this.paths.length}.parquet`);
      this.paths.push([table, path]);
      this.open.set(table, (file = new ParquetFile(path)));
    }
    file.add(rows, { segment: { type: 'int64', first: BigInt(this.segment), step: 0 }, ...columns });
    this.rowsWritten += rows;
    if (file.rows < ROWS_IN_A_FILE) return;
    file.close();
    this.open.delete(table);
  }
}
