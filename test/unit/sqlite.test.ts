import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { readDatabase } from '../../electron/engine/formats/common/sqlite';
import { tableName, writeRocpd } from '../builders/rocpd';
import { fullRun, GEMM, writeFile } from '../builders/rocprofCsv';
import { cacheFolder, distFolder, newFolder, open, watch } from './harness';

const DISPATCHES = tableName('kernel_dispatch');

function age(...paths: string[]): void {
  for (const path of paths) utimesSync(path, new Date(2026, 0), new Date(2026, 0));
}

function database(change = '') {
  const folder = newFolder();
  const path = join(folder, '70_results.db');
  writeRocpd(path, fullRun());
  const writer = new Database(path);
  writer.exec(change);
  age(path);
  return { folder, path, writer };
}

test('a byte that is not UTF-8 costs only itself', async () => {
  const { folder } = database(
    `UPDATE ${tableName('info_kernel_symbol')} SET display_name = CAST(x'67ff6d' AS TEXT) WHERE display_name = '${GEMM}'`,
  );
  const { totals, summary } = await open(folder);
  expect([totals['g\ufffdm'], summary.events.kernel]).toEqual([[1, 30_000], 3]);
});

test('rows in a write-ahead log are read, through a link too, and again when only the log grows', async () => {
  const { path, writer } = database('PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0');
  const dropKernel = () => {
    writer.exec(`DELETE FROM ${DISPATCHES} WHERE id = (SELECT max(id) FROM ${DISPATCHES})`);
    age(`${path}-wal`);
  };
  const links = newFolder();
  symlinkSync(path, join(links, 'linked.db'));
  dropKernel();
  const { latest } = await watch(links);
  const kernels = expect.poll(() => latest().runs[0]?.events.kernel, { timeout: 30_000 });
  await kernels.toBe(2);
  dropKernel();
  await kernels.toBe(1);
});

test.each([
  ['empty', ''],
  ['zeroed', '\0'.repeat(600)],
])('a journal that is %s is no unfinished transaction', async (_, content) => {
  const { folder } = database();
  age(writeFile(folder, '70_results.db-journal', content));
  expect(await open(folder)).toMatchObject({ problems: [], summary: { events: { kernel: 3 } } });
});

test('an I/O error is passed on, and damage is reported', async () => {
  const { path } = database();
  const read = async (message: string) => {
    const problems = [];
    const source = { path, head: Buffer.alloc(32, 0).fill(16, 16, 17) };
    await readDatabase(source, { problem: (problem) => problems.push(problem.code) }, () => [
      () => Promise.reject(new Error(message)),
    ]);
    return problems;
  };
  await expect(read('disk I/O error')).rejects.toThrow('disk I/O error');
  expect(await read('database disk image is malformed')).toEqual(['truncated-file']);
});

test('a journal that goes away while its database is copied is no failure', async () => {
  const { folder, path } = database();
  const journal = writeFile(folder, '70_results.db-journal', 'unfinished');
  const found = [];
  const source = {
    path,
    head: readFileSync(path),
    get scratchFolder() {
      rmSync(journal);
      return newFolder();
    },
  };
  await readDatabase(source, { problem: ({ code }) => found.push(code), drain() {} }, ({ names }) => [
    () => void found.push(names.length > 0),
  ]);
  expect([found, existsSync(journal)]).toEqual([[true], false]);
});

async function summaryWhileWriting(folder: string, write: () => unknown) {
  const timer = setInterval(write, 50);
  const env = { ...process.env, TRACELANE_CACHE_DIR: cacheFolder };
  const child = spawn(process.execPath, [join(distFolder, 'cli.cjs'), 'summary', folder, '--json'], { env });
  const [stdout, stderr] = await Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, 'exit')]).finally(() =>
    clearInterval(timer),
  );
  return { ...JSON.parse(stdout.join('')), stderr: stderr.join('') };
}

test('a database that is being written is waited for only so long, and not in silence', async () => {
  const { folder, writer } = database('CREATE TABLE busy (n)');
  const { events, diagnostics, stderr } = await summaryWhileWriting(folder, () => writer.exec('INSERT INTO busy VALUES (1)'));
  expect(stderr).toBe('Waiting for the program that is writing 70_results.db.\n');
  expect([events.kernel, diagnostics.map(({ message }) => message).join()]).toEqual([
    3,
    expect.stringContaining('still being written'),
  ]);
});

test('another program’s database is not waited for', async () => {
  const { folder } = database();
  const other = new Database(join(folder, 'metrics.db'));
  other.exec('PRAGMA journal_mode = WAL; CREATE TABLE runs (n)');
  const { events, diagnostics, stderr } = await summaryWhileWriting(folder, () => other.exec('INSERT INTO runs VALUES (1)'));
  expect([events.kernel, stderr, diagnostics]).toMatchObject([3, '', [{ code: 'unsupported-format', file: 'metrics.db' }]]);
});
