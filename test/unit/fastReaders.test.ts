// A reader that matches records against templates must give what it gives when it parses each one.
import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { locateMatcher, Templates } from '../../electron/engine/codecs/matcher/templates';
import { recognise } from '../../electron/engine/formats/registry';
import { EventRecorder } from '../../electron/engine/import/eventRecorder';
import { busyPytorch, layouts } from '../builders/busyPytorch';
import { busyPftrace } from '../builders/busyRocprof';
import { pftraceOf, type Message } from '../builders/pftrace';
import { distFolder, newFolder } from './harness';

locateMatcher(distFolder);
const database = await DuckDBInstance.create();
afterEach(() => vi.restoreAllMocks());

/** Notes all that a reader tells it, with what each id stands for. */
class Listener extends EventRecorder {
  told: unknown[] = [];

  constructor() {
    super();
    const noting = (part: string) =>
      new Proxy(
        {},
        {
          get:
            (_, method: string) =>
            (...values) =>
              void this.told.push([part, method, ...values]),
        },
      );
    Object.assign(this, {
      about: noting('about'),
      links: noting('links'),
      curves: noting('curves'),
      counters: noting('counters'),
    });
  }

  override event(track, name, start, duration, correlation, thread, dispatch, fields): void {
    const times = [this.baseSeconds, start, duration];
    this.told.push([
      { ...this.tracks[track] },
      this.names[name],
      times,
      correlation,
      thread,
      dispatch,
      this.newFields[fields - 1]?.json,
    ]);
  }

  override problem(problem): void {
    this.told.push(problem);
  }
}

async function read(bytes: Buffer, chunkBytes: number): Promise<unknown[]> {
  const sink = new Listener();
  async function* content() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  await recognise(bytes.subarray(0, 1 << 16), 'a.pftrace').format.read(
    { head: bytes, path: 'a', content, scratchFolder: newFolder(), connect: () => database.connect() },
    sink,
  );
  return sink.told;
}

/** Returns how many bytes the templates took. */
async function expectSame(bytes: Buffer, chunkBytes: number): Promise<number> {
  const spy = vi.spyOn(Templates.prototype, 'takeAll');
  const fast = await read(bytes, chunkBytes);
  const taken = spy.mock.results.reduce((total, { value }, call) => total + value - spy.mock.calls[call][0], 0);
  spy.mockImplementation((from) => from);
  const general = await read(bytes, chunkBytes);
  spy.mockRestore();
  expect(fast).toEqual(general);
  return taken;
}

const chunkSizes = fc.constantFrom(97, 1000, 1 << 18);

test.each(Object.keys(layouts))('a PyTorch trace in the layout %s is read from templates', async (layout) => {
  const bytes = Buffer.from([...busyPytorch(300, layout)].join(''));
  expect(await expectSame(bytes, 1 << 18)).toBeGreaterThan(0.95 * bytes.length);
});

test('a pftrace is read from templates', async () => {
  const bytes = Buffer.concat([...busyPftrace(3000)]);
  expect(await expectSame(bytes, 1 << 16)).toBeGreaterThan(0.7 * bytes.length);
});

const oddNumbers = [
  '0',
  '-0',
  '-3',
  '1.5',
  '2.0004',
  '1e3',
  '1E-2',
  '007',
  '1.',
  '9007199254740993',
  '1234567890123456.789',
  '"12"',
  'null',
  '{}',
  'inf',
];
const whole = (least: number, range: number) => fc.integer({ min: 0, max: range }).map((more) => String(least + more));
const numbers = (usual: fc.Arbitrary<string>) => fc.oneof({ arbitrary: usual, weight: 12 }, fc.constantFrom(...oddNumbers));
const ids = numbers(whole(1, 20));
const decimals = (least: number) =>
  numbers(fc.tuple(whole(least, 5000), fc.constantFrom('', '.5', '.25', '.007')).map((parts) => parts.join('')));

type Shape = { [key: string]: string[] | fc.Arbitrary<string> | Shape };

/** One way to write a record: its fixed values, spacing, escapes and order of keys. It gives the records that are written that way. */
function spellings(shape: Shape): fc.Arbitrary<fc.Arbitrary<string>> {
  const spaces = fc.constantFrom('', '', ' ', '\n  ', '\t', '\r\n');
  const entries = Object.entries(shape).map(([key, value]) => {
    const escaped = `\\u00${key.charCodeAt(0).toString(16)}${key.slice(1)}`;
    const own = Array.isArray(value)
      ? fc.constantFrom(...value).map((text) => fc.constant(text))
      : value instanceof fc.Arbitrary
        ? fc.constant(value)
        : spellings(value);
    return fc.tuple(fc.nat(60), spaces, spaces, own, fc.nat()).map(([oddity, before, after, values, order]) => {
      const pair = values.map((text) => `${before}"${oddity === 59 ? escaped : key}"${after}:${before}${text}`);
      return { order, pairs: oddity === 58 ? [] : oddity === 57 ? [pair, pair] : [pair] };
    });
  });
  return fc.tuple(...entries).map((all) => {
    const pairs = all.toSorted((a, b) => a.order - b.order).flatMap((entry) => entry.pairs);
    return fc.tuple(...pairs).map((texts) => `{${texts.join()}}`);
  });
}

/** Many records in a few spellings, so that most repeat an earlier one. */
const recordsOf = (shape: Shape) =>
  fc
    .array(spellings(shape), { minLength: 1, maxLength: 4 })
    .chain((ways) => fc.array(fc.oneof(...ways), { minLength: 30, maxLength: 60 }));

const quoted = (...texts: string[]): string[] => texts.map((text) => JSON.stringify(text));

async function checkJson(shape: Shape, around: fc.Arbitrary<(records: string) => string>): Promise<void> {
  let taken = 0;
  const property = fc.asyncProperty(recordsOf(shape), around, chunkSizes, async (records, wrap, size) => {
    taken += await expectSame(Buffer.from(wrap(records.join(',\n'))), size);
  });
  await fc.assert(property, { numRuns: 150 });
  expect(taken).toBeGreaterThan(50_000);
}

test('Chrome’s JSON, however it is spelt', async () => {
  const event = {
    ph: quoted('X', 'X', 'X', 'i', 's', 'f', 'B', 'E', 'C'),
    cat: quoted('kernel', 'cuda_runtime', 'cpu_op', 'python_function', 'ac2g', 'gpu_memcpy', 'cpu_instant_event', 'mine'),
    name: [...quoted('gemm', '[memory]', 'hipExtModuleLaunchKernel', 'a"b\\', '"ts": 5', 'é😀'), '"\\u0067emm"'],
    pid: ['1', '2', '"GPU 0"'],
    tid: ['1', '7'],
    ts: decimals(1_700_000_000_000_000),
    dur: decimals(0),
    id: ids,
    args: {
      correlation: ids,
      'External id': ids,
      'Ev Idx': ids,
      Bytes: ids,
      'Total Allocated': ids,
      'Device Id': ['0'],
      'Device Type': ['1'],
      kernel: fc.constantFrom(...quoted('a', 'b}', 'c\\"')),
      grid: ['[4,1,1]', '[ 0, 0, 0 ]'],
      block: ['[64,1,1]'],
      'Input Dims': ['[[1,2]]', '{"ts":4}', '12345678901234567890'],
    },
  };
  await checkJson(
    event,
    fc.constantFrom('"deviceProperties":[],', '').map((root) => (records) => `{${root}"traceEvents":[${records}]}`),
  );
});

test('rocprofv3’s JSON, however it is spelt', async () => {
  const ticks = (least: string) => numbers(whole(10_000, 5000).map((rest) => least + rest));
  const record = {
    kind: ['0', '9'],
    operation: ['0', '1'],
    thread_id: ['70', '71'],
    start_timestamp: ticks('1296000000000'),
    end_timestamp: ticks('1296000000000'),
    correlation_id: { internal: ids, external: ids },
    dispatch_info: { dispatch_id: ids, kernel_id: ['1', '2'], agent_id: ['{"handle":9}'], grid_size: ['{"x":64,"y":1,"z":1}'] },
    args: ['[]', '[{"name":"token","value":"hf_abcdefghijklmnop"}]'],
  };
  const tables = `"strings":{"buffer_records":[{"kind":"HIP_RUNTIME_API","operations":["hipLaunchKernel"]}],"marker_api":[{"key":3,"value":"step"}]},
    "kernel_symbols":[{"kernel_id":1,"kernel_name":"gemm"}]`;
  await checkJson(
    record,
    fc
      .constantFrom('kernel_dispatch', 'hip_api', 'marker_api', 'memory_copy', 'scratch_memory')
      .map((table) => (records) => `{"rocprofiler-sdk-tool":[{${tables},"buffer_records":{"${table}":[${records}]}}]}`),
  );
});

// prettier-ignore
test('Perfetto’s packets, with any times, ids and changes of state between them', async () => {
  const notes = ['begin_ns', 'end_ns', 'corr_id', 'tid', 'agent', 'queue', 'grid_size'];
  const texts = (field: number, all: string[]): Message => all.map((text, index) => [field, [[1, index + 1], [2, text]]]);
  const state = (kernel: string): Message => [[10, 1], [13, 1], [12, [...texts(1, ['hip_api', 'kernel_dispatch']), ...texts(2, ['hipLaunchKernel', kernel]), ...texts(3, notes)]]];
  const tracks: Message[] = [[[10, 1], [60, [[1, 1], [4, [[1, 70], [2, 71]]]]]], [[10, 1], [60, [[1, 2], [2, 'COMPUTE AGENT [2] QUEUE [1] (GPU)']]]]];
  const times = fc.oneof({ arbitrary: fc.bigInt(12n * 10n ** 15n, 12n * 10n ** 15n + 10n ** 10n), weight: 12 }, fc.constantFrom(0n, 5n, 2n ** 62n, 2n ** 64n - 1n));
  const track = fc.constantFrom(1, 2);
  const begin = fc.tuple(track, times, times, fc.nat(300), fc.constantFrom(64, 96, 4096), fc.constantFrom(7, 7, 7, 4, 1)).map(([on, from, to, id, grid, count]): Message => {
    const values = [from, to, id, 71, 2, 1, grid].slice(0, count).map((value, index): Message[number] => [4, [[1, index + 1], [3, value]]]);
    return [[8, from], [10, 1], [11, [[9, 1], [11, on], [3, on], [10, on], ...values]]];
  });
  const end = fc.tuple(track, times).map(([on, time]): Message => [[8, time], [10, 1], [11, [[9, 2], [11, on]]]]);
  const packets = fc.oneof({ arbitrary: begin, weight: 20 }, { arbitrary: end, weight: 20 }, fc.constantFrom(state('gemm'), state('other'), ...tracks));
  let taken = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(packets, { minLength: 60, maxLength: 120 }), chunkSizes, async (all, size) => {
      taken += await expectSame(Buffer.from(pftraceOf([state('gemm'), ...tracks, ...all])), size);
    }),
    { numRuns: 100 },
  );
  expect(taken).toBeGreaterThan(10_000);
});
