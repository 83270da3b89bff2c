import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Database } from '../../electron/engine/store/duckdb';
import { writeLargeTrace } from '../builders/largeTrace';
import { newFolder, open } from './harness';

vi.mock('node:os', async (original) => ({ ...(await original<object>()), availableParallelism: () => 256 }));

test('on 256 cores DuckDB gets only the threads that its memory can feed, and an export is whole', async () => {
  const database = new Database(newFolder());
  expect(await database.query("SELECT current_setting('threads')::INTEGER AS threads")).toEqual([{ threads: 4 }]);
  await database.close();
  const folder = newFolder();
  writeLargeTrace(folder, 100_000);
  const { ask, summary } = await open(folder);
  const events = Object.values(summary.events).reduce((total, count) => total + count);
  expect(await ask('exportEvents', { format: 'parquet', path: join(newFolder(), 'all.parquet') })).toEqual({
    events,
    leftOut: 0,
    beside: [],
  });
});
