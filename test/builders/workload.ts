import Papa from 'papaparse';
import { ticks, writeFile } from './rocprofCsv';

export interface Dispatch {
  kernel: string;
  from: number;
  to: number;
  grid?: number;
  values: Record<string, number | string>;
}

/** Omniperf 1.x, rocprof-compute with a column for each counter, and with a row for each. */
export type Generation = 'omniperf' | 'wide' | 'long';

export function resultsText(dispatches: Dispatch[], generation: Generation = 'wide'): string {
  const rows = dispatches.flatMap(({ kernel, from, to, grid = 4096, values }, id): object[] => {
    if (generation === 'omniperf')
      return [
        { Index: id, KernelName: kernel, 'gpu-id': 2, grd: grid, wgr: 256, ...values, BeginNs: ticks(from), EndNs: ticks(to) },
      ];
    const identity = { Dispatch_ID: id, GPU_ID: 2, Grid_Size: grid, Workgroup_Size: 256, Kernel_Name: kernel };
    const times = { Start_Timestamp: ticks(from), End_Timestamp: ticks(to) };
    return generation === 'wide'
      ? [{ ...identity, ...values, ...times }]
      : Object.entries(values).map(([Counter_Name, Counter_Value]) => ({ ...identity, ...times, Counter_Name, Counter_Value }));
  });
  return `${Papa.unparse(rows, { newline: '\n' })}\n`;
}

/** 100 compute units at 2 GHz on 8 dies, with 4,000 GB/s of HBM. */
export function systemText(arch: string, more: object = {}): string {
  const system = { workload_name: 'test', command: './app', hostname: 'node1', gpu_model: 'MI350', gpu_arch: arch };
  const figures = {
    cu_per_gpu: 100,
    se_per_gpu: 32,
    num_xcd: 8,
    max_sclk: 2000,
    max_waves_per_cu: 32,
    total_l2_chan: 128,
    hbm_bw: 4000,
  };
  return `${Papa.unparse([{ ...system, ...figures, ...more }], { newline: '\n' })}\n`;
}

export function rejectionLine(arch: string, asked: string[], rejected: string[]): string {
  const found = asked.filter((name) => !rejected.includes(name));
  return `\u001B[0;33mW20260101 10:00:00.000001 77 tool.cpp:930] Unable to find all counters for agent 1 (gpu-0, ${arch}) in [${asked.join(', ')}]. Found: [${found.join(', ')}]. Missing: [${rejected.join(', ')}]`;
}

export const resultLine = (path: string): string =>
  `E20260101 10:00:01.000001 77 output_stream.cpp:105] Opened result file: ${path}`;

/** rocprof-compute's log, given what the profiler printed in each pass. */
export function computeLog(passes: Record<string, string[]>): string {
  const lines = Object.entries(passes).flatMap(([name, printed]) => [
    `[profiling] Current input file: /w/perfmon/${name}.txt`,
    `[subprocess] Running: rocprofv3 -i /w/perfmon/${name}.txt -- ./app`,
    ...printed.map((line) => `   |-> [rocprofv3] ${line}`),
  ]);
  return ['Rocprofiler-Compute version: 3.1.0', 'Target: MI350', 'Command: ./app', 'Kernel Selection: None', ...lines, ''].join(
    '\n',
  );
}

export const CHANNELS = Array.from({ length: 32 }, (_, channel) => `TCC_HIT[${channel}]`);

/**
 * A gfx950 workload with a counter in every state. Its extra-counter file leaves out gfx950, so `SQ_LEVEL_WAVES_ACCUM` is rejected;
 * the odd L2 channels vanish without a warning; and the last pass crashes.
 */
export function writeTroubledWorkload(folder: string): string {
  const passes: Record<string, Record<string, number | null>> = {
    SQ_LEVEL_WAVES: { SQ_LEVEL_WAVES: 7, SQ_LEVEL_WAVES_ACCUM: null, SQ_WAVES: 64, SQ_INSTS_LDS: 0 },
    pmc_perf_0: {
      TCC_HIT_sum: 300,
      TCC_MISS_sum: 100,
      ...Object.fromEntries(CHANNELS.map((name, at) => [name, at % 2 ? null : at + 1])),
    },
    pmc_perf_1: { SQ_INSTS: null, SQ_BUSY_CU_CYCLES: null },
  };
  const dispatches = (names: string[]): Dispatch[] => {
    const values = Object.fromEntries(
      names.flatMap((name) => Object.entries(passes[name])).filter(([, value]) => value !== null),
    );
    return [0, 10_000].map((from) => ({ kernel: 'copy(float*) (.kd)', from, to: from + 4000, values }));
  };
  for (const [name, values] of Object.entries(passes))
    writeFile(folder, `perfmon/${name}.txt`, `pmc: ${Object.keys(values).join(' ')}\n\ngpu:\nrange:\nkernel:\n`);
  for (const name of ['SQ_LEVEL_WAVES', 'pmc_perf_0']) writeFile(folder, `${name}.csv`, resultsText(dispatches([name])));
  writeFile(folder, 'pmc_perf.csv', resultsText(dispatches(['pmc_perf_0'])));
  writeFile(folder, 'sysinfo.csv', systemText('gfx950'));
  writeFile(
    folder,
    'perfmon/SQ_LEVEL_WAVES.yaml',
    'SQ_LEVEL_WAVES_ACCUM:\n  architectures:\n    gfx942/gfx90a:\n      expression: accumulate(SQ_LEVEL_WAVES, HIGH_RES)\n  description: Waves summed over cycles\n',
  );
  const wrote = resultLine('/w/out/pmc_1/node1/70_counter_collection.csv');
  writeFile(
    folder,
    'log.txt',
    computeLog({
      SQ_LEVEL_WAVES: [rejectionLine('gfx950', Object.keys(passes.SQ_LEVEL_WAVES), ['SQ_LEVEL_WAVES_ACCUM']), wrote],
      pmc_perf_0: [wrote],
      pmc_perf_1: ['Memory access fault by GPU node-1 on address 0x10.'],
    }),
  );
  return folder;
}
