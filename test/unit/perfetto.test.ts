// Perfetto's packets, as other programs than rocprofv3 write them.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pftraceOf, type Message } from '../builders/pftrace';
import { writeFile } from '../builders/rocprofCsv';
import { eventsOf, newFolder, open } from './harness';

const BEGIN = 1;
const END = 2;
const MONOTONIC = 3;
const BOOT_TIME = 6;
const message = (fields: Record<number, unknown>): Message =>
  Object.entries(fields).flatMap(([field, value]) => (value === undefined ? [] : [[Number(field), value]])) as Message;

function edge(
  type: number,
  time: number,
  name?: string | number,
  { sequence = 1, clock, flags }: Record<string, number> = {},
): Message {
  const named = typeof name === 'number' ? { 10: name } : { 23: name };
  return message({ 10: sequence, 8: time, 58: clock, 13: flags, 11: message({ 9: type, 11: 7, ...named }) });
}
const snapshot = (...clocks: Record<number, number>[]): Message =>
  message({ 10: 1, 6: clocks.map((clock) => [1, message(clock)]) });

async function read(packets: Message[]) {
  const opened = await open(writeFile(newFolder(), 'trace.pftrace', pftraceOf(packets)));
  return { spans: (await eventsOf(opened)).map(([, name, from, to]) => `${name} ${from}-${to}`), problems: opened.problems };
}

test('an incremental clock counts in its own units, from its snapshot', async () => {
  const clocks = snapshot({ 1: BOOT_TIME, 2: 5_000_000 }, { 1: 64, 2: 100, 3: 1, 4: 1000 });
  expect((await read([clocks, edge(BEGIN, 10, 'a', { clock: 64 }), edge(END, 5, undefined, { clock: 64 })])).spans).toEqual([
    'a 5010000-5015000',
  ]);
});

test('another clock is converted by the snapshot before it, and one that none relates is counted', async () => {
  const on = { clock: MONOTONIC };
  const packets = [
    snapshot({ 1: BOOT_TIME, 2: 9000 }, { 1: MONOTONIC, 2: 1000 }),
    snapshot({ 1: BOOT_TIME, 2: 20_000 }, { 1: MONOTONIC, 2: 2000 }),
    ...[1100, 2100].flatMap((time) => [edge(BEGIN, time, 'a', on), edge(END, time + 50, undefined, on)]),
    edge(BEGIN, 5, 'lost', { clock: 1 }),
  ];
  expect(await read(packets)).toMatchObject({
    spans: ['a 9100-9150', 'a 20100-20150'],
    problems: [{ code: 'bad-row', count: 1 }],
  });
});

test('slices are paired by time, in whatever order their writers’ packets come', () => {
  const edges = [
    edge(BEGIN, 0, 'outer'),
    edge(BEGIN, 10, 'inner', { sequence: 2 }),
    edge(END, 20),
    edge(END, 100, undefined, { sequence: 2 }),
  ];
  return fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(edges, { minLength: 4 }), async (packets) => {
      expect(await read(packets)).toEqual({ spans: ['outer 0-100', 'inner 10-20'], problems: [] });
    }),
    { numRuns: 8 },
  );
});

test('events whose names were lost are counted and skipped, until their writer starts afresh', async () => {
  const fresh = (name: string) => message({ 10: 1, 13: 1, 12: [[2, message({ 1: 1, 2: name })]] });
  const slice = (time: number, name = 1) => [edge(BEGIN, time, name, { flags: 2 }), edge(END, time + 5, undefined, { flags: 2 })];
  const packets = [fresh('a'), ...slice(10), ...slice(20, 9), message({ 10: 1, 42: 1 }), ...slice(30), fresh('b'), ...slice(40)];
  expect(await read(packets)).toMatchObject({ spans: ['a 10-15', 'b 40-45'], problems: [{ code: 'bad-row', count: 3 }] });
});

test('a packet over the limit costs only itself', async () => {
  const packets = [edge(BEGIN, 1, 'a'), edge(BEGIN, 2, 'x'.repeat(17 << 20)), edge(END, 3)];
  expect(await read(packets)).toMatchObject({ spans: ['a 1-3'], problems: [{ code: 'limit-exceeded' }] });
});
