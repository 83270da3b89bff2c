import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvText, rocm7Headers, writeCsvFiles } from '../../electron/engine/samples/csvFiles';

export interface Truth {
  events: Record<string, number>;
  startNs: string;
  endNs: string;
  needleStartNs: string;
  kernels: { name: string; calls: number; totalNs: number }[];
}

const PID = 31337;
const GPUS = 8;
const LAUNCHES_PER_WRITE = 5000;
/** A host that has been up for 150 days, which is past 2^53 ns. */
const BOOT_TICKS = 150n * 86_400_000_000_000n + 7n;

/** Launches of five events each (a HIP call, three HSA calls, a kernel), one of them a `needle_kernel` of 3 ns. Also writes truth.json. */
export function writeLargeTrace(folder: string, eventCount: number): Truth {
  const launches = Math.floor(eventCount / 5);
  const kinds = ['kernel_trace', 'hip_api_trace', 'hsa_api_trace'] as const;
  const pathOf = (kind: string): string => join(folder, `${PID}_${kind}.csv`);
  const ticks = (ns: number): bigint => BOOT_TICKS + BigInt(ns);
  const kernels = Array.from({ length: 120 }, (_, id) => ({
    name: `void bench::layer${id % 12}::tile_kernel<${id}, float, 256>(float*, float const*, int, bench::Shape<${id}>)`,
    calls: 0,
    totalNs: 0,
  }));
  const needle = { name: 'needle_kernel', calls: 0, totalNs: 0 };
  const freeAt = Array.from({ length: GPUS }, () => 0);
  let needleStartNs = '';
  let seed = 1;
  let pending = ['', '', ''];

  mkdirSync(folder, { recursive: true });
  for (const kind of kinds) writeFileSync(pathOf(kind), csvText(rocm7Headers[kind], []));
  for (let launch = 0; launch < launches; launch++) {
    seed = (seed * 48_271) % 2_147_483_647;
    const gpu = launch % GPUS;
    const id = seed % kernels.length;
    const correlation = 4 * launch + 1;
    const callNs = freeAt[gpu];
    const call = (domain: string, name: string, offset: number, from: number, to: number): string =>
      `"${domain}","${name}",${PID},${PID + gpu},${correlation + offset},${ticks(callNs + from)},${ticks(callNs + to)}\n`;
    pending[1] += call('HIP_RUNTIME_API_EXT', 'hipLaunchKernel', 0, 0, 3000);
    for (const [step, name] of [
      'hsa_queue_load_read_index_scacquire',
      'hsa_queue_add_write_index_relaxed',
      'hsa_signal_store_screlease',
    ].entries()) {
      pending[2] += call('HSA_CORE_API', name, step + 1, 100 + step * 900, 400 + step * 900 + (seed % 500));
    }
    const kernel = launch === Math.floor(launches * 0.7) ? needle : kernels[id];
    const startNs = callNs + 6000;
    const durationNs = kernel === needle ? 3 : 3000 + id * 600 + (seed % 4001);
    kernel.calls++;
    kernel.totalNs += durationNs;
    if (kernel === needle) needleStartNs = String(ticks(startNs));
    freeAt[gpu] = startNs + durationNs;
    pending[0] += `"KERNEL_DISPATCH","Agent ${gpu + 1}",${1 + (seed % 2)},0,${PID + gpu},${launch + 1},${id},"${kernel.name}",${correlation + 3},${ticks(startNs)},${ticks(freeAt[gpu])},0,0,64,0,32,256,1,1,${512 * (id + 1)},1,1\n`;
    if (launch % LAUNCHES_PER_WRITE === 0 || launch === launches - 1) {
      for (const [index, kind] of kinds.entries()) appendFileSync(pathOf(kind), pending[index]);
      pending = ['', '', ''];
    }
  }
  const gpus = freeAt.map((_, gpu) => ({
    Node_Id: gpu + 1,
    Logical_Node_Id: gpu + 1,
    Agent_Type: 'GPU',
    Name: 'gfx942',
    Product_Name: 'Synthetic gfx942',
  }));
  writeCsvFiles(join(folder, String(PID)), { agent_info: gpus });
  const truth = {
    events: { kernel: launches, hip: launches, hsa: 3 * launches },
    startNs: String(ticks(0)),
    endNs: String(ticks(Math.max(...freeAt))),
    needleStartNs,
    kernels: [...kernels, needle].filter(({ calls }) => calls),
  };
  writeFileSync(join(folder, 'truth.json'), JSON.stringify(truth));
  return truth;
}
