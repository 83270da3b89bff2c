import { copyFileSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { GUID, SECRET, tableName, writeRocpd } from '../builders/rocpd';
import { agents, FULL_RUN_EVENTS, fullRun, HOUR, kernel, ticks, writeConverted, writeFile } from '../builders/rocprofCsv';
import { cacheFolder, folderOf, newFolder, open, watch } from './harness';

function database(records = fullRun(), options = {}, folder = newFolder()) {
  const path = join(folder, '70_results.db');
  writeRocpd(path, records, options);
  return { folder, path };
}

const manyKernels = (length: number) => ({
  agent_info: agents(['gfx950']),
  kernel_trace: Array.from({ length }, (_, at) => kernel('k', at * 10, at * 10 + 3, { Dispatch_Id: at + 1 })),
});

/** What the window shows of a capture, without what depends on its file names. */
async function shown(path: string) {
  const { summary, ask, detailsOf } = await open(path);
  const { groups } = await ask('timeline');
  const sort = { column: 'label', descending: false };
  const stats = await Promise.all(
    Object.keys(summary.events).map((kind) => ask('stats', { kind, byGrid: true, filter: '', sort, offset: 0, limit: 99 })),
  );
  const { fields, counters, launchLatencyNs, launch } = await detailsOf('saxpy');
  return {
    span: [summary.startNs, summary.endNs],
    agents: summary.agents,
    stats,
    fields,
    counters,
    launchLatencyNs,
    calls: launch.calls.map(({ label }) => label),
    tracks: groups.map(({ label, busy, tracks }) => [label, busy, tracks.map((track) => [track.label, track.eventCount])]),
    matrix: (await ask('counters', { archs: [] })).rows.filter(({ totals }) => totals.some(Boolean)),
  };
}

test('a database shows the same as the CSV of its run', async () => {
  // Node ids that differ from logical ids catch a mix-up of the two.
  const records = { ...fullRun(), agent_info: agents(['gfx942', 'gfx950'], 8) };
  const fromCsv = await shown(folderOf({ 'node7/70': records }));
  expect(fromCsv.calls).toEqual(['hipLaunchKernel', 'hsa_signal_store_screlease']);
  expect(await shown(database(records).folder)).toEqual(fromCsv);
});

test('it adds arguments and copy sizes, and leaves nothing beside the file', async () => {
  const { folder } = database();
  const { detailsOf } = await open(folder);
  expect((await detailsOf('hipMemcpyAsync')).fields.arguments).toEqual([
    ['dst', '0x7f0000001000'],
    ['sizeBytes', '1048576'],
  ]);
  expect((await detailsOf('HOST_TO_DEVICE')).fields).toMatchObject({
    bytes: 1 << 20,
    source: 'CPU · Agent 0',
    destination: 'GPU 0 · gfx942 · Agent 1',
  });
  expect(readdirSync(folder)).toEqual(['70_results.db']);
});

test('a gzipped database opens, and neither its environment nor its command reaches the cache', async () => {
  const bytes = readFileSync(database().path);
  expect(bytes.includes(SECRET)).toBe(true);
  expect((await open(writeFile(newFolder(), 'r #1?.db.gz', gzipSync(bytes)))).summary.events).toEqual(FULL_RUN_EVENTS);
  expect((await open(writeFile(newFolder(), 'r #1?%41.db', bytes))).summary.events).toEqual(FULL_RUN_EVENTS);
  const files = readdirSync(cacheFolder, { recursive: true })
    .map((name) => join(cacheFolder, String(name)))
    .filter((path) => statSync(path).isFile());
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter((path) => readFileSync(path).includes(SECRET))).toEqual([]);
});

test('a run saved as CSV, database and converted CSV counts once, with the best of each', async () => {
  const records = fullRun();
  const folder = folderOf({ 'node7/70': records });
  // The writer leaves out a free that it cannot pair.
  database({ ...records, memory_allocation_trace: records.memory_allocation_trace!.slice(0, 1) }, {}, join(folder, 'node7'));
  writeConverted(join(folder, 'rocpd-output-data'), { [GUID]: records });
  const { summary, problems, detailsOf, ask } = await open(folder);
  expect([summary.events, summary.runs.length, summary.agents.length, problems]).toEqual([FULL_RUN_EVENTS, 1, 2, []]);
  expect((await detailsOf('saxpy')).file).toBe('node7/70_results.db');
  expect((await detailsOf('HOST_TO_DEVICE')).fields.bytes).toBe(1 << 20);
  expect((await ask('counters', { archs: [] })).rows.find(({ name }) => name === 'SQ_WAVES').totals[0]).toEqual({
    dispatches: 3,
    sum: 192,
    min: 32,
    max: 96,
  });
});

test('a database under another name still counts once, and one of an earlier run under the same name is a run of its own', async () => {
  const renamed = folderOf({ csv: fullRun() });
  database(fullRun(), {}, renamed);
  expect((await open(renamed)).summary.events).toEqual(FULL_RUN_EVENTS);

  const reused = folderOf({ 70: { kernel_trace: [kernel('later', HOUR, HOUR + 5)] } });
  database(fullRun(), {}, reused);
  expect((await open(reused)).summary.runs.map(({ startNs, events }) => [startNs, events.kernel])).toEqual([
    [ticks(0), 3],
    [ticks(HOUR), 1],
  ]);
});

test('a later 3.x schema is read without its streamed samples', async () => {
  const { path } = database(fullRun(), { version: '3.0.4' });
  const writer = new Database(path);
  const table = tableName('pmc_event');
  writer.exec(
    `ALTER TABLE ${table} ADD sample_id; INSERT INTO ${table} (event_id, pmc_id, value, sample_id) SELECT event_id, pmc_id, 1e9, 1 FROM ${table}`,
  );
  writer.close();
  expect((await (await open(path)).detailsOf('saxpy')).counters.map(({ value }) => value)).toEqual([32, 0]);
});

test('a cut or holed database is reported', async () => {
  const { path } = database(manyKernels(3000));
  const holed = readFileSync(path);
  holed.fill(0, Math.floor((holed.length * 0.7) / 4096) * 4096, Math.floor((holed.length * 0.8) / 4096) * 4096);
  const partial = await open(writeFile(newFolder(), '70_results.db', holed));
  expect(partial.problems.map(({ code }) => code)).toEqual(['truncated-file']);
  expect(partial.summary.events.kernel).toBeGreaterThan(1000);

  truncateSync(path, Math.floor(holed.length / 2));
  const cut = await open(path);
  expect(cut.problems.map(({ code }) => code)).toContain('truncated-file');
  expect(cut.summary.events.kernel).toBeGreaterThan(500);
});

/** Leaves a transaction open, with some of its pages already in the file. */
function startFilling(path: string) {
  const writer = new Database(path);
  const table = tableName('kernel_dispatch');
  writer.exec(`PRAGMA cache_size = 2; BEGIN; INSERT INTO ${table} SELECT id + 1000, guid, nid, pid, tid, agent_id, kernel_id, dispatch_id + 1000, queue_id, stream_id, start + 5, "end" + 5,
    0, 0, 1, 1, 1, 1, 1, 1, region_name_id, event_id, extdata FROM ${table}`);
  return writer;
}

test('a database that is being filled is waited for', async () => {
  const { folder, path } = database(manyKernels(1000));
  const writer = startFilling(path);
  const { engine, states } = await watch(folder);
  await sleep(1500);
  writer.exec('COMMIT');
  writer.close();
  expect((await engine.request('settled', {})).diagnostics).toEqual([]);
  expect(new Set(states.flatMap(({ runs }) => runs.map(({ events }) => events.kernel)))).toEqual(new Set([2000]));
});

test('a database whose writer was killed gives what was committed, and is not touched', async () => {
  const { path } = database(manyKernels(1000));
  const writer = startFilling(path);
  const folder = newFolder();
  for (const ending of ['', '-journal']) copyFileSync(path + ending, join(folder, `70_results.db${ending}`));
  writer.close();
  const before = readFileSync(join(folder, '70_results.db'));
  const { totals, problems } = await open(folder);
  expect([totals, problems.map(({ code }) => code)]).toEqual([{ k: [1000, 3000] }, ['truncated-file']]);
  expect(readdirSync(folder)).toHaveLength(2);
  expect(readFileSync(join(folder, '70_results.db')).equals(before)).toBe(true);
});
