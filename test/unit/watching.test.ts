import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Cache } from '../../electron/engine/store/cache';
import { descendantsOf } from '../bench/memory';
import { writeLargeTrace } from '../builders/largeTrace';
import { fullRun, kernel, textOf, writeFile } from '../builders/rocprofCsv';
import { folderOf, newFolder, tracelane, watch } from './harness';

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 10 });
const kernels = (count: number) =>
  textOf(
    'kernel_trace',
    Array.from({ length: count }, (_, at) => kernel('k', at * 10, at * 10 + 5)),
  );

test('files that appear, grow, shrink, are replaced and vanish are followed, in one run with one key', async () => {
  const folder = newFolder();
  const { latest, states } = await watch(folder);
  const shows = (count: number, codes: string[] = []) =>
    until(() =>
      expect([latest().runs[0]?.events.kernel ?? 0, latest().diagnostics.map(({ code }) => code), latest().settled]).toEqual([
        count,
        codes,
        true,
      ]),
    );
  await shows(0);
  const path = writeFile(folder, 'n/7_kernel_trace.csv', kernels(3).slice(0, -30));
  await shows(2, ['truncated-file']);
  appendFileSync(path, kernels(5).slice(kernels(3).length - 30));
  await shows(5);
  truncateSync(path, kernels(1).length);
  await shows(1);
  renameSync(writeFile(folder, '.next', kernels(4)), path);
  await shows(4);
  rmSync(join(folder, 'n'), { recursive: true });
  await shows(0);
  expect(new Set(states.flatMap(({ runs }) => runs.map(({ key }) => key))).size).toBe(1);
});

test('a rewrite that keeps the size and the modification time is noticed', () => {
  const path = writeFile(newFolder(), '7_kernel_trace.csv', kernels(1));
  const nameAfter = (content: string) => {
    writeFileSync(path, content);
    utimesSync(path, 1e9, 1e9);
    return tracelane(['summary', path, '--json']).json().kernels[0].name;
  };
  expect([nameAfter(kernels(1)), nameAfter(kernels(1).replace('"k"', '"j"'))]).toEqual(['k', 'j']);
});

const large = newFolder();
const truth = writeLargeTrace(large, 2_000_000);

test('a large file shows its first events as provisional; cancelling says so, and resuming finishes', async () => {
  const cache = newFolder();
  const { engine, latest } = await watch(large, cache);
  await until(() => expect(latest().provisional).toBe(true));
  await engine.request('cancelImport', {});
  const cancelled = await engine.request('settled', {});
  expect(cancelled.cancelled).toBe(true);
  expect(cancelled.diagnostics.map(({ code }) => code)).toContain('import-cancelled');
  expect(readdirSync(join(cache, 'segments')).filter((name) => name.startsWith('work-'))).toEqual([]);

  await engine.request('resumeImport', {});
  await until(() =>
    expect(latest()).toMatchObject({ provisional: false, cancelled: false, diagnostics: [], runs: [{ events: truth.events }] }),
  );
});

test.runIf(process.platform === 'linux')('a killed importer costs only its own file', async () => {
  const others = new Set(descendantsOf(process.pid));
  const { engine } = await watch(large, newFolder());
  const importers = () => descendantsOf(process.pid).filter((pid) => !others.has(pid));
  await until(() => expect(engine.progress()?.doneBytes).toBeGreaterThan(20e6));
  process.kill(importers()[0], 'SIGKILL');
  const { diagnostics, runs } = await engine.request('settled', {});
  expect(diagnostics).toMatchObject([{ code: 'import-failed', cause: expect.stringContaining('SIGKILL') }]);
  expect(Object.keys(runs[0].events)).toHaveLength(2);
  expect(truth.events).toMatchObject(runs[0].events);
});

test('the cache is used a second time, and rebuilt when it is damaged', () => {
  const folder = folderOf({ 70: { kernel_trace: fullRun().kernel_trace } });
  const cache = newFolder();
  const summary = () => tracelane(['summary', folder, '--json'], { TRACELANE_CACHE_DIR: cache }).stdout;
  const first = summary();
  const segment = join(cache, 'segments', readdirSync(join(cache, 'segments'))[0]);
  const written = statSync(join(segment, 'lanes.bin')).mtimeMs;
  expect([summary(), statSync(join(segment, 'lanes.bin')).mtimeMs]).toEqual([first, written]);
  for (const name of readdirSync(segment)) {
    truncateSync(join(segment, name), 5);
    expect(summary()).toBe(first);
  }
});

test('a cache that cannot be written gets a message with the remedy', () => {
  const { status, json } = tracelane(['summary', folderOf({ 70: fullRun() }), '--json'], {
    TRACELANE_CACHE_DIR: writeFile(newFolder(), 'a-file', ''),
  });
  expect([status, json().diagnostics[0]]).toMatchObject([
    1,
    { code: 'import-failed', message: expect.stringContaining('TRACELANE_CACHE_DIR') },
  ]);
});

test('pruning drops what was used longest ago, and never what is in use or is not ours', async () => {
  const cache = new Cache(newFolder());
  const ages = { ['a'.repeat(32)]: 0, ['b'.repeat(32)]: 0.01, ['c'.repeat(32)]: 2, ['d'.repeat(32)]: 5, mine: 9 };
  for (const [name, days] of Object.entries(ages)) {
    mkdirSync(cache.folderOf(name), { recursive: true });
    writeFile(cache.folderOf(name), 'lanes.bin', 'x'.repeat(100));
    utimesSync(cache.folderOf(name), new Date(), new Date(Date.now() - days * 86_400_000));
  }
  const left = () =>
    readdirSync(join(cache.root, 'segments'))
      .map((name) => name[0])
      .join('');
  await cache.prune(350);
  expect(left()).toBe('abcm');
  await cache.prune(1);
  expect(left()).toBe('abm');
});
