// Chrome's Trace Event Format, as any program may write it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { eventsOf, folderWith, newFolder, open, tracelane } from './harness';

const opened = (events: object[]) =>
  open(
    folderWith({
      'trace.json': JSON.stringify({
        traceEvents: events.map((event) => ('ph' in event ? { pid: 1, tid: 1, ...event } : event)),
      }),
    }),
  );
const spansOf = async (events: object[]) =>
  (await eventsOf(await opened(events))).map(([, name, from, to]) => `${name} ${Number(from) / 1000}-${Number(to) / 1000}`);

test.each([
  ['their names', { name: 'a', id: 1 }, { name: 'b', id: 1 }],
  ['their scopes', { name: 'a', id: 1, scope: 'x' }, { name: 'a', id: 1, scope: 'y' }],
  ['the processes of their local ids', { name: 'a', id2: { local: 1 } }, { name: 'a', id2: { local: 1 }, pid: 2 }],
])('overlapping async ranges with one id are told apart by %s', async (_, first, second) => {
  const phases = [
    ['b', first],
    ['b', second],
    ['e', first],
    ['e', second],
  ] as const;
  const events = phases.map(([ph, range], at) => ({ ph, cat: 'c', ts: 10 * (at + 1), ...range }));
  expect(await spansOf(events)).toEqual(['a 10-30', `${second.name} 20-40`]);
});

test('the arguments of an end join those of its beginning, and win', async () => {
  const { detailsOf } = await opened([
    { ph: 'B', name: 'work', ts: 1, args: { first: 1, both: 1 } },
    { ph: 'E', ts: 2, args: { both: 2, second: 2 } },
  ]);
  expect((await detailsOf('work')).fields.arguments).toEqual([
    ['first', '1'],
    ['both', '2'],
    ['second', '2'],
  ]);
});

test('a counter’s id is part of its name', async () => {
  const samples = [1, 2].flatMap((id) => [1, 5].map((ts) => ({ ph: 'C', name: 'depth', id, ts, args: { value: 10 * id } })));
  const { groups } = await (await opened([{ ph: 'X', name: 'work', ts: 1, dur: 9 }, ...samples])).ask('timeline');
  expect(groups.flatMap(({ curves }) => curves).map(({ name, max }) => [name, max])).toEqual([
    ['depth[1]', 10],
    ['depth[2]', 20],
  ]);
});

test.each([5, 1_200_000])('%d samples of a curve are put in the order of time', async (count) => {
  const samples = Array.from({ length: count }, (_, index) => ({
    ph: 'C',
    name: 'left',
    ts: count - index,
    args: { value: index },
  }));
  const { state } = await opened([{ ph: 'X', name: 'work', ts: 1, dur: 9 }, ...samples]);
  const table = join(newFolder(), 'a.csv');
  const { beside } = tracelane(['export', ...state.paths, '--format', 'csv', '-o', table, '--to', '3.5us', '--json']).json();
  const { data } = Papa.parse(readFileSync(beside[0], 'utf8'), { header: true, skipEmptyLines: true });
  expect(data.map(({ value }) => count - Number(value))).toEqual([1, 2, 3, 4]);
});

test('an empty first event and a sort index do not make a file rocprof v1’s', async () =>
  expect(
    await spansOf([
      {},
      { ph: 'M', name: 'process_sort_index', args: { sort_index: 1 } },
      { ph: 'X', name: 'work', ts: 1, dur: 9 },
    ]),
  ).toEqual(['work 1-10']));

test('an event that nests too deep costs only itself', async () => {
  const deep = JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`);
  const { summary, problems } = await opened(
    [1, 2, 3].map((ts) => ({ ph: 'X', name: 'work', ts, dur: 1, args: { value: ts === 2 ? deep : 0 } })),
  );
  expect([summary.events, problems]).toMatchObject([{ other: 2 }, [{ code: 'limit-exceeded', count: 1 }]]);
});

test('a file in no known format is told that text must be UTF-8', async () => {
  const { state } = await open(folderWith({ 'trace.json': Buffer.from('\ufeff{"traceEvents":[]}', 'utf16le') }));
  expect(state.diagnostics[0].cause).toContain('must be UTF-8');
});
