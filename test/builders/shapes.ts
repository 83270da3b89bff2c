import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvText, rocm7Headers, writeCsvFiles } from '../../electron/engine/samples/csvFiles';
import type { Truth } from './largeTrace';
import { agents, BOOT } from './rocprofCsv';

interface Shape {
  processes?: number;
  names?: number;
  isShuffled?: boolean;
  /** Adds a kernel that lasts as long as the run, on a queue that also has short ones. */
  hasSpanning?: boolean;
  /** Spreads the launches over a day, and makes every event a few nanoseconds long. */
  isSparse?: boolean;
}

export const shapes: Record<string, Shape> = {
  'random order': { isShuffled: true },
  '1,024 processes': { processes: 1024 },
  'a million names': { names: 1_000_000 },
  'one spanning event': { hasSpanning: true },
  '24 hours': { isSparse: true },
};

const GPUS = 8;
const DAY_NS = 86_400e9;
const LAUNCHES_PER_WRITE = 5000;
const kinds = ['kernel_trace', 'hip_api_trace', 'hsa_api_trace'] as const;
const hsaCalls = ['hsa_queue_load_read_index_relaxed', 'hsa_queue_add_write_index_screlease', 'hsa_signal_store_screlease'];

/** A fixed shuffle of the numbers below `count`. */
function shuffled(count: number): Uint32Array {
  const order = new Uint32Array(count).map((_, index) => index);
  let seed = 1;
  for (let at = count - 1; at > 0; at--) {
    const other = (seed = (seed * 48_271) % 2_147_483_647) % (at + 1);
    [order[at], order[other]] = [order[other], order[at]];
  }
  return order;
}

/** Launches of five events each, as in `writeLargeTrace`, in a shape that is hard on a viewer. */
export function writeShape(
  folder: string,
  eventCount: number,
  { processes = 1, names = 200, isShuffled, hasSpanning, isSparse }: Shape,
): Truth {
  const launches = Math.floor(eventCount / 5 / processes);
  const threads = processes > 1 ? 1 : GPUS;
  const [periodNs, unitNs] = isSparse ? [Math.floor((DAY_NS * threads) / launches), 1] : [100_000, 300];
  const ticks = (ns: number): bigint => BOOT + BigInt(ns);
  const calls = new Float64Array(names + 2);
  const totals = new Float64Array(names + 2);
  const nameOf = (id: number): string =>
    ['needle_kernel', 'spanning_kernel'][id - names] ??
    `void shape::layer${id % 12}::tile_kernel<${id}, float, 256>(float*, float const*, int, shape::Tile<${id}>)`;
  const order = isShuffled ? shuffled(launches) : undefined;
  let needleNs = 0;
  let endNs = 0;
  mkdirSync(folder, { recursive: true });

  for (let process = 0; process < processes; process++) {
    const pid = 10_000 + process;
    const kernelRow = (id: number, gpu: number, launch: number, from: number, length: number): string => {
      calls[id]++;
      totals[id] += length;
      endNs = Math.max(endNs, from + length);
      return `"KERNEL_DISPATCH","Agent ${gpu + 1}",1,0,${pid + (launch % threads)},${launch + 1},${id},"${nameOf(id)}",${4 * launch + 1},${ticks(from)},${ticks(from + length)},0,0,64,0,32,256,1,1,${512 * ((id % 200) + 1)},1,1\n`;
    };
    let pending = kinds.map((kind) => csvText(rocm7Headers[kind], []));
    for (let written = 0; written < launches; written++) {
      const launch = order?.[written] ?? written;
      const mixed = Math.imul(launch + process * launches, 0x9e3779b1) >>> 8;
      const atNs = Math.floor(launch / threads) * periodNs + process;
      const callRow = (domain: string, name: string, offset: number, from: number, to: number): string =>
        `"${domain}","${name}",${pid},${pid + (launch % threads)},${4 * launch + 1 + offset},${ticks(atNs + from)},${ticks(atNs + to)}\n`;
      pending[1] += callRow('HIP_RUNTIME_API', 'hipLaunchKernel', 0, 0, 10 * unitNs);
      for (const [step, name] of hsaCalls.entries())
        pending[2] += callRow(
          'HSA_CORE_API',
          name,
          step + 1,
          (1 + 3 * step) * unitNs,
          (2 + 3 * step) * unitNs + (mixed % unitNs),
        );
      const isNeedle = process === 0 && launch === Math.floor(0.6 * launches);
      if (isNeedle) needleNs = atNs + 20 * unitNs;
      const id = isNeedle ? names : names > 200 ? launch % names : mixed % names;
      pending[0] += kernelRow(
        id,
        (process + (launch % threads)) % GPUS,
        launch,
        atNs + 20 * unitNs,
        isNeedle ? 3 : 1 + (mixed % (isSparse ? 9 : 90_000)),
      );
      const isLast = written === launches - 1;
      if (isLast && hasSpanning) pending[0] += kernelRow(names + 1, 0, launches, 0, endNs);
      if (!isLast && written % LAUNCHES_PER_WRITE !== LAUNCHES_PER_WRITE - 1) continue;
      for (const [index, kind] of kinds.entries()) appendFileSync(join(folder, `${pid}_${kind}.csv`), pending[index]);
      pending = ['', '', ''];
    }
    writeCsvFiles(join(folder, String(pid)), { agent_info: agents(Array.from({ length: GPUS }, () => 'gfx942')) });
  }
  const count = launches * processes;
  const truth = {
    events: { kernel: count + Number(hasSpanning ?? 0), hip: count, hsa: 3 * count },
    startNs: String(ticks(0)),
    endNs: String(ticks(endNs)),
    needleStartNs: String(ticks(needleNs)),
    kernels: [...calls].flatMap((own, id) => (own ? [{ name: nameOf(id), calls: own, totalNs: totals[id] }] : [])),
  };
  writeFileSync(join(folder, 'truth.json'), JSON.stringify(truth));
  return truth;
}
