import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DuckDBDataChunk, type DuckDBAppender, type DuckDBConnection } from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';
import { readParquet, rowsIn, sqlText } from '../store/duckdb';
import type { TableName } from '../store/manifest';
import type { Batch, CounterBatch, EventBatch } from './batch';

/** Delta encoding packs these columns as well as dictionaries would, in two thirds of the time. */
const FORMAT = 'FORMAT parquet, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 0';

export interface FieldsRow {
  id: number;
  grid: string;
  json: string;
}

/** Writes a segment's tables, one file for each batch. DuckDB encodes a file on its own thread while the reader goes on. */
export class ParquetWriter {
  private readonly connection: DuckDBConnection;
  private readonly folder: string;
  private readonly segment: number;
  private readonly paths: [TableName, string][] = [];
  private writing: Promise<unknown> = Promise.resolve();

  constructor(connection: DuckDBConnection, folder: string, segment: number) {
    this.connection = connection;
    this.folder = folder;
    this.segment = segment;
  }

  /** `start` becomes the recorded 64-bit time. It and `duration` are NULL for an event without times. */
  events(batch: EventBatch, firstRow: number, baseTicks: bigint): Promise<void> {
    const timed = (value: string): string => `CASE WHEN NOT isnan(start) THEN ${value} END`;
    return this.numbers(
      'events',
      batch,
      `rowid + ${firstRow} AS row, track::INTEGER AS track, name::INTEGER AS name, ${timed(`start::BIGINT + ${baseTicks}`)} AS start,
      ${timed('duration::BIGINT')} AS duration, TRY_CAST(correlation AS BIGINT) AS correlation, TRY_CAST(thread AS BIGINT) AS thread,
      TRY_CAST(dispatch AS BIGINT) AS dispatch, fields::BIGINT AS fields`,
    );
  }

  counters(batch: CounterBatch): Promise<void> {
    return this.numbers(
      'counters',
      batch,
      'track::INTEGER AS track, TRY_CAST(dispatch AS BIGINT) AS dispatch, name::INTEGER AS name, value',
    );
  }

  fields(rows: FieldsRow[]): Promise<void> {
    return this.write('fields', 'id DOUBLE, grid VARCHAR, json VARCHAR', 'id::BIGINT AS id, grid, json', (appender) => {
      for (const { id, grid, json } of rows) {
        appender.appendDouble(id);
        appender.appendVarchar(grid);
        appender.appendVarchar(json);
        appender.endRow();
      }
    });
  }

  names(names: string[]): Promise<void> {
    return this.write('names', 'text VARCHAR', 'rowid::INTEGER AS id, text', (appender) => {
      for (const name of names) {
        appender.appendVarchar(name);
        appender.endRow();
      }
    });
  }

  /** Columns of doubles, as they are. `row` keeps their order. */
  plain(table: TableName, batch: Batch<string>): Promise<void> {
    return this.numbers(table, batch, `${this.paths.length} * 4294967296 + rowid AS row, *`);
  }

  /** What to select from, to read a table back. Nothing if it has no rows. */
  written(table: TableName): string | undefined {
    const paths = this.paths.flatMap(([name, path]) => (name === table ? [path] : []));
    return paths.length ? readParquet(paths) : undefined;
  }

  async *read<Row extends unknown[]>(sql: string): AsyncGenerator<Row[]> {
    await this.writing;
    yield* rowsIn<Row>(this.connection, sql);
  }

  async remove(table: TableName): Promise<void> {
    for (const [name, path] of this.paths) if (name === table) await rm(path);
  }

  async finish(): Promise<void> {
    await this.writing;
  }

  private numbers(table: TableName, { columns, length }: Batch<string>, select: string): Promise<void> {
    const definition = Object.keys(columns)
      .map((name) => `${name} DOUBLE`)
      .join(', ');
    return this.write(table, definition, select, (appender) => {
      const arrays = Object.values(columns);
      const chunk = DuckDBDataChunk.create(arrays.map((_, column) => appender.columnType(column)));
      const step = bindings.vector_size();
      for (let first = 0; first < length; first += step) {
        const count = Math.min(step, length - first);
        bindings.data_chunk_set_size(chunk.chunk, count);
        for (const [column, { buffer }] of arrays.entries()) {
          bindings.copy_data_to_vector(
            bindings.data_chunk_get_vector(chunk.chunk, column),
            0,
            buffer as ArrayBuffer,
            first * 8,
            count * 8,
          );
        }
        appender.appendDataChunk(chunk);
      }
    });
  }

  private async write(
    table: TableName,
    definition: string,
    select: string,
    fill: (appender: DuckDBAppender) => void,
  ): Promise<void> {
    await this.writing;
    await this.connection.run(`CREATE OR REPLACE TABLE batch (${definition})`);
    const appender = await this.connection.createAppender('batch');
    fill(appender);
    appender.closeSync();
    const path = join(this.folder, `${table}-${this.paths.length}.parquet`);
    this.paths.push([table, path]);
    this.writing = this.connection.run(
      `COPY (SELECT ${this.segment}::BIGINT AS segment, ${select} FROM batch) TO ${sqlText(path)} (${FORMAT}); DROP TABLE batch`,
    );
    // The failure is raised by whichever call waits next.
    this.writing.catch(() => {});
  }
}
