import { existsSync } from 'node:fs';
import { chmod, copyFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import type Database from 'libsql';
import { isGzipped } from '../../sources/content';
import { scratchCopy } from '../plainPath';
import type { Sink, Source } from '../reader';

export const WRITER_FILES = ['-journal', '-wal'];

/** What SQLite gives for a column. Any column can hold any of them. */
export type SqlValue = bigint | number | string | null;

/** Opens the database in a way that can never write beside it. */
export async function openDatabase(source: Source, sink: Sink): Promise<Database.Database> {
  const { default: Sqlite } = await import('libsql');
  const leftovers = WRITER_FILES.filter((ending) => existsSync(source.path + ending));
  if (!leftovers.length && !(await isGzipped(source.path)))
    return new Sqlite(`${pathToFileURL(source.path).href}?mode=ro&immutable=1`);

  // Unpacking, and undoing an unfinished transaction, both need a copy.
  const copy = await scratchCopy(source, source.path, sink);
  for (const ending of leftovers) {
    await copyFile(source.path + ending, copy + ending);
    await chmod(copy + ending, 0o600);
  }
  if (leftovers.includes('-journal')) {
    sink.report({
      code: 'truncated-file',
      cause: 'The database has an unfinished transaction, so only what its writer had committed was read.',
      remedy: 'If the profiler is still running, wait. Otherwise it was killed while writing: record again.',
    });
  }
  return new Sqlite(copy);
}

export function rowsOf(database: Database.Database, sql: string): Iterable<SqlValue[]> {
  return database.prepare(sql).raw(true).safeIntegers(true).iterate() as Iterable<SqlValue[]>;
}

/** Only real tables are read, since a view is SQL that came from the capture. */
export function tableNames(database: Database.Database): string[] {
  const sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0";
  return [...rowsOf(database, sql)].map(([name]) => String(name)).filter((name) => /^\w+$/.test(name));
}
