import { availableParallelism } from 'node:os';
import type { DuckDBConnection, DuckDBInstance, DuckDBValue } from '@duckdb/node-api';
import pLimit from 'p-limit';

export function sqlText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** DuckDB takes a path for a pattern, so its wildcards are escaped. */
export function readParquet(paths: string[]): string {
  return `read_parquet([${paths.map((path) => sqlText(path.replace(/[[*?]/g, '[$&]'))).join(', ')}], hive_partitioning = false)`;
}

/** What DuckDB's guide asks for. Left to itself it starts a thread for each core, and then runs out of memory on a large server. */
const THREAD_MB = 125;
export const ENGINE_MB = 512;

export async function openDuckDb(
  spillFolder: string,
  memoryMb: number,
  settings: Record<string, string>,
): Promise<DuckDBInstance> {
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const offline = { autoinstall_known_extensions: 'false', autoload_known_extensions: 'false' };
  const threads = Math.min(availableParallelism(), Math.floor(memoryMb / THREAD_MB));
  const size = { memory_limit: `${memoryMb}MB`, threads: String(threads) };
  return DuckDBInstance.create(':memory:', { ...offline, ...size, temp_directory: spillFolder, ...settings });
}

/** A result of any size, a few thousand rows at a time. */
export async function* rowsIn<Row extends unknown[]>(connection: DuckDBConnection, sql: string): AsyncGenerator<Row[]> {
  for await (const rows of (await connection.stream(sql)).yieldRowsJs()) yield rows as Row[];
}

/** The same as columns of doubles, with no object for each value. Each part is valid until the next. */
export async function* columnsIn(connection: DuckDBConnection, sql: string): AsyncGenerator<Float64Array[]> {
  const { default: bindings } = await import('@duckdb/node-bindings');
  const result = await connection.stream(sql);
  const buffers = Array.from({ length: result.columnCount }, () => new Float64Array(bindings.vector_size()));
  let next = result.fetchChunk();
  try {
    for (let fetched = await next; fetched?.rowCount; fetched = await next) {
      const { chunk, rowCount } = fetched;
      // DuckDB makes the next chunk while this one is used.
      next = result.fetchChunk();
      yield buffers.map((buffer, column) => {
        const bytes = bindings.vector_get_data(bindings.data_chunk_get_vector(chunk, column), 8 * rowCount);
        // Copied, since the bytes are the chunk's and go with it.
        new Uint8Array(buffer.buffer).set(bytes);
        return buffer.subarray(0, rowCount);
      });
    }
  } finally {
    await Promise.allSettled([next]);
  }
}

export interface SqlOptions {
  /** Text from a capture or from the user reaches SQL only this way. */
  parameters?: Record<string, DuckDBValue>;
  signal?: AbortSignal;
}

/** The engine's one in-memory database, which only ever reads Parquet files. */
export class Database {
  private readonly spillFolder: string;
  /** More at once would take every thread of Node's pool, and starve file calls. */
  private readonly slots = pLimit(2);
  private instance?: Promise<DuckDBInstance>;

  constructor(spillFolder: string) {
    this.spillFolder = spillFolder;
  }

  /** Loading takes a while, which can pass while files are read. */
  open(): Promise<DuckDBInstance> {
    return (this.instance ??= openDuckDb(this.spillFolder, ENGINE_MB, { enable_external_file_cache: 'false' }));
  }

  query<Row>(sql: string, { parameters, signal }: SqlOptions = {}): Promise<Row[]> {
    return this.slots(async () => {
      const connection = await (await this.open()).connect();
      const interrupt = (): void => connection.interrupt();
      signal?.addEventListener('abort', interrupt);
      try {
        signal?.throwIfAborted();
        return (await connection.runAndReadAll(sql, parameters)).getRowObjectsJS() as Row[];
      } finally {
        signal?.removeEventListener('abort', interrupt);
        connection.closeSync();
      }
    });
  }

  async *stream<Part>(
    sql: string,
    read: (connection: DuckDBConnection, sql: string) => AsyncGenerator<Part>,
    signal?: AbortSignal,
  ): AsyncGenerator<Part> {
    const connection = await (await this.open()).connect();
    const interrupt = (): void => connection.interrupt();
    signal?.addEventListener('abort', interrupt);
    try {
      yield* read(connection, sql);
      // An interrupted result can simply end.
      signal?.throwIfAborted();
    } finally {
      signal?.removeEventListener('abort', interrupt);
      connection.closeSync();
    }
  }

  async close(): Promise<void> {
    (await this.instance)?.closeSync();
    this.instance = undefined;
  }
}
