// The busy run as rocprofv3 saves it in rocpd and in pftrace: four calls with their arguments for each kernel.
import Database from 'libsql';
import { BUSY_GPUS, busyKernels, busyLaunches, type BusyLaunch } from './busyRun';
import { pftraceOf, type Message } from './pftrace';
import { tableName, writeRocpd } from './rocpd';
import { agents, BOOT } from './rocprofCsv';

export const ROCPROF_EVENTS_IN_A_LAUNCH = 5;
const LAUNCHES_IN_A_WRITE = 200;

/** Each call's arguments, as SQL of a launch. */
const frame = (offset: number): string => `printf('0x7ffd%08x', 900000000 - gpu * 8388608 - kernelId % 40 * 160 - ${offset})`;
const grid = "printf('{z=1, y=1, x=%d}', size * (1 + kernelId % 12))";
const stream = "printf('0x55d0%04x', gpu * 4096)";
const block = "'{z=1, y=1, x=256}'";
const calls: Record<string, Record<string, string>> = {
  __hipPushCallConfiguration: { gridDim: grid, blockDim: block, sharedMem: "'0'", stream },
  __hipPopCallConfiguration: { gridDim: frame(0), blockDim: frame(16), sharedMem: frame(32), stream: frame(40) },
  hipLaunchKernel: {
    function_address: "printf('0x40%04x', 16 * kernelId)",
    numBlocks: grid,
    dimBlocks: block,
    args: frame(64),
    sharedMemBytes: "'0'",
    stream,
  },
  hipGetLastError: {},
};
const callNames = Object.keys(calls);
const callTimes = ({ id, at }: BusyLaunch, call: number): number[] => [at + 5000 * call, at + 5000 * call + 300 + (id % 4000)];

function* inParts<Item>(items: Iterable<Item>): Generator<Item[]> {
  let part = [];
  for (const item of items) {
    if (part.push(item) < LAUNCHES_IN_A_WRITE) continue;
    yield part;
    part = [];
  }
  if (part.length) yield part;
}

/** As in a real file there is no index, and the pages of the tables lie between each other. */
export function writeBusyRocpd(path: string, count: number): void {
  writeRocpd(path, { agent_info: agents(Array.from({ length: BUSY_GPUS }, () => 'gfx942')) });
  const database = new Database(path);
  const strings = [...callNames, 'HIP_RUNTIME_API_EXT', 'KERNEL_DISPATCH'];
  const rowsOf = (texts: string[]): string => texts.map((text, id) => `(${id}, '${text}')`).join();
  const listed = Object.values(calls).flatMap((own, call) =>
    Object.entries(own).map((pair, position) => ({ call, position, pair })),
  );
  const eachCall = `launch CROSS JOIN (SELECT column1 AS call FROM (VALUES ${callNames.map((_, call) => `(${call})`).join()}))`;
  const callStart = `${BOOT} + at + 5000 * call`;
  const firstNode = agents(['gfx942']).at(-1).Node_Id;
  database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
    CREATE TEMP TABLE launch (id, gpu, kernelId, size, at, kernelStart, kernelEnd);
    CREATE TEMP TABLE argument (place, call, position, name);
    INSERT INTO argument VALUES ${listed.map(({ call, position, pair }, place) => `(${place}, ${call}, ${position}, '${pair[0]}')`).join()};
    INSERT INTO ${tableName('string')} (id, string) VALUES ${rowsOf(strings)};
    INSERT INTO ${tableName('info_kernel_symbol')} (id, display_name) VALUES ${rowsOf(busyKernels)}`);
  for (const part of inParts(busyLaunches(count))) {
    const rows = part.map(({ id, gpu, kernelId, size, at, kernel }) => `(${[id, gpu, kernelId, size, at, ...kernel]})`);
    database.exec(`DELETE FROM launch; INSERT INTO launch VALUES ${rows.join()};
      INSERT INTO ${tableName('event')} (id, category_id, stack_id, parent_stack_id, correlation_id, call_stack, line_info, extdata)
        SELECT 5 * id + column1, 4 + (column1 = 4), 4 * id + iif(column1 = 4, 2, column1), 0, 0, '{}', '{}', '{}'
        FROM launch CROSS JOIN (VALUES (0), (1), (2), (3), (4));
      INSERT INTO ${tableName('arg')} (event_id, position, type, name, value, extdata)
        SELECT 5 * id + call, position, 'void const*', name, CASE place ${listed.map(({ pair }, place) => `WHEN ${place} THEN ${pair[1]}`).join(' ')} END, '{}'
        FROM launch CROSS JOIN argument;
      INSERT INTO ${tableName('region')} (nid, pid, tid, start, "end", name_id, event_id, extdata)
        SELECT 1, 70, 70 + gpu, ${callStart}, ${callStart} + 300 + id % 4000, call, 5 * id + call, '{}' FROM ${eachCall};
      INSERT INTO ${tableName('kernel_dispatch')} (nid, pid, tid, agent_id, kernel_id, dispatch_id, queue_id, stream_id, start, "end",
          workgroup_size_x, workgroup_size_y, workgroup_size_z, grid_size_x, grid_size_y, grid_size_z, event_id, extdata)
        SELECT 1, 70, 70 + gpu, ${firstNode} + gpu, kernelId, id, 1 + gpu, 1 + gpu, ${BOOT} + kernelStart, ${BOOT} + kernelEnd,
          256, 1, 1, 256 * size * (1 + kernelId % 12), 1, 1, 5 * id + 4, '{}' FROM launch`);
  }
  database.exec('COMMIT');
  database.close();
}

const notes = ['begin_ns', 'end_ns', 'delta_ns', 'corr_id', 'tid', 'kind', 'operation', 'ancestor_id'];
const dispatchNotes = ['agent', 'queue', 'kernel_id', 'dispatch_id', 'grid_size', 'workgroup_size'];
const noteNames = [...notes, ...dispatchNotes];

// prettier-ignore
function slice(track: number, category: number, name: number, [from, to]: number[], values: Record<string, number>): Message[] {
  const [start, end] = [BOOT + BigInt(from), BOOT + BigInt(to)];
  const all = { begin_ns: start, end_ns: end, delta_ns: to - from, ...values };
  const annotations: Message = Object.entries(all).map(([key, value]) => [4, [[1, noteNames.indexOf(key) + 1], [3, value]]]);
  return [
    [[8, start], [13, 2], [11, [[9, 1], [11, track], [3, category], [10, name], ...annotations]], [10, 1]],
    [[8, end], [13, 2], [11, [[9, 2], [11, track], [3, category]]], [10, 1]],
  ];
}

// prettier-ignore
export function* busyPftrace(count: number): Generator<Uint8Array> {
  const interned = (field: number, texts: string[]): Message => texts.map((text, index) => [field, [[1, index + 1], [2, text]]]);
  const texts = [...interned(1, ['hip_api', 'kernel_dispatch']), ...interned(2, [...callNames, ...busyKernels]), ...interned(3, noteNames)];
  yield pftraceOf([[[10, 1], [13, 1], [12, texts]]]);
  for (let gpu = 0; gpu < BUSY_GPUS; gpu++)
    yield pftraceOf([
      [[10, 1], [60, [[1, 10 + gpu], [4, [[1, 70], [2, 70 + gpu]]]]]],
      [[10, 1], [60, [[1, 20 + gpu], [2, `COMPUTE AGENT [${2 + gpu}] QUEUE [1] (GPU)`]]]],
    ]);
  for (const part of inParts(busyLaunches(count)))
    yield pftraceOf(part.flatMap((launch) => {
      const { id, gpu, kernelId, size, kernel } = launch;
      const tid = 70 + gpu;
      const sizes = { grid_size: 256 * size * (1 + (kernelId % 12)), workgroup_size: 256 };
      const dispatch = { corr_id: 4 * id + 2, tid, kind: 11, agent: 2 + gpu, queue: 1, kernel_id: kernelId, dispatch_id: id, ...sizes };
      return [
        ...callNames.flatMap((_, call) =>
          slice(10 + gpu, 1, 1 + call, callTimes(launch, call), { corr_id: 4 * id + call, tid, kind: 5, operation: call, ancestor_id: 0 })),
        ...slice(20 + gpu, 2, 1 + callNames.length + kernelId, kernel, dispatch),
      ];
    }));
}
