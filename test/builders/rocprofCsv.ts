import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { csvText, rocm7Headers, type CsvRow, type FileKind } from '../../electron/engine/samples/csvFiles';

export { writeCsvFiles } from '../../electron/engine/samples/csvFiles';
export type Records = Partial<Record<FileKind, CsvRow[]>>;

/** Odd and past 2^53, so that any detour through a double shows. */
export const BOOT = 12_000_000_000_000_001n;
export const HOUR = 3_600_000_000_000;
export const ticks = (ns: number): string => String(BOOT + BigInt(ns));

const during = (from: number, to: number): CsvRow => ({ Start_Timestamp: BOOT + BigInt(from), End_Timestamp: BOOT + BigInt(to) });
const thread = { Process_Id: 70, Thread_Id: 70 };

export function kernel(name: string, from: number, to: number, more: CsvRow = {}): CsvRow {
  const sizes = {
    Workgroup_Size: 64,
    Workgroup_Size_X: 64,
    Workgroup_Size_Y: 1,
    Workgroup_Size_Z: 1,
    Grid_Size: 2048,
    Grid_Size_X: 1024,
    Grid_Size_Y: 2,
    Grid_Size_Z: 1,
  };
  return {
    Kind: 'KERNEL_DISPATCH',
    Agent_Id: 'Agent 1',
    Queue_Id: 1,
    Stream_Id: 0,
    Dispatch_Id: 1,
    Kernel_Name: name,
    LDS_Block_Size: 512,
    VGPR_Count: 40,
    SGPR_Count: 24,
    ...thread,
    ...sizes,
    ...during(from, to),
    ...more,
  };
}

export function counter(dispatch: CsvRow, name: string, value: number | string): CsvRow {
  return { ...dispatch, Counter_Name: name, Counter_Value: value };
}

export function call(domain: string, name: string, from: number, to: number, correlation: number, more: CsvRow = {}): CsvRow {
  return { Domain: domain, Function: name, Correlation_Id: correlation, ...thread, ...during(from, to), ...more };
}

/** A CPU as agent 0, then a GPU for each architecture. */
export function agents(archs: string[], firstNode = 1): CsvRow[] {
  const gpus = archs.map((arch, index) => ({
    Node_Id: firstNode + index,
    Logical_Node_Id: index + 1,
    Agent_Type: 'GPU',
    Name: arch,
    Product_Name: `Test ${arch}`,
  }));
  return [{ Node_Id: 0, Logical_Node_Id: 0, Agent_Type: 'CPU', Name: 'Test CPU', Product_Name: 'Test CPU' }, ...gpus];
}

export const SAXPY = 'void blas::saxpy<float, 2>(float*, int)';
export const GEMM = 'gemm_f16';

/** Some of every kind of record, within 100 µs. The GPU is busy for 10 + 10 + 30 + 20 = 70 µs. */
export function fullRun(): Records {
  const kernels = [
    kernel(SAXPY, 25_000, 35_000, { Dispatch_Id: 1, Correlation_Id: 5 }),
    kernel(GEMM, 40_000, 70_000, { Dispatch_Id: 2, Correlation_Id: 7, Grid_Size: 8192, Grid_Size_X: 4096 }),
    kernel(SAXPY, 75_000, 95_000, { Dispatch_Id: 3, Correlation_Id: 7 }),
  ];
  return {
    agent_info: agents(['gfx942', 'gfx942']),
    kernel_trace: kernels,
    counter_collection: kernels.flatMap((row, index) => [
      counter(row, 'SQ_WAVES', 32 * (index + 1)),
      counter(row, 'TCC_MISS_sum', 0),
    ]),
    hip_api_trace: [
      call('HIP_RUNTIME_API_EXT', 'hipMemcpyAsync', 2000, 6000, 2),
      call('HIP_RUNTIME_API_EXT', 'hipLaunchKernel', 12_000, 22_000, 4),
      call('HIP_RUNTIME_API_EXT', 'hipGraphLaunch', 26_000, 38_000, 6),
    ],
    hsa_api_trace: [
      call('HSA_AMD_EXT_API', 'hsa_amd_memory_async_copy', 3000, 5000, 3),
      call('HSA_CORE_API', 'hsa_signal_store_screlease', 15_000, 20_000, 5),
      call('HSA_CORE_API', 'hsa_signal_store_screlease', 30_000, 36_000, 7),
    ],
    marker_api_trace: [
      call('MARKER_CORE_RANGE_API', 'step 1', 0, 100_000, 1),
      call('MARKER_CORE_RANGE_API', 'checkpoint', 50_000, 50_000, 8),
    ],
    rccl_api_trace: [call('RCCL_API', 'ncclAllReduce', 80_000, 84_000, 9)],
    memory_copy_trace: [
      {
        Kind: 'MEMORY_COPY',
        Direction: 'MEMORY_COPY_HOST_TO_DEVICE',
        Source_Agent_Id: 'Agent 0',
        Destination_Agent_Id: 'Agent 1',
        Correlation_Id: 3,
        Bytes: 1 << 20,
        ...during(8000, 18_000),
      },
    ],
    memory_allocation_trace: [
      {
        Kind: 'MEMORY_ALLOCATION',
        Operation: 'MEMORY_ALLOCATION_ALLOCATE',
        Agent_Id: 'Agent 1',
        Allocation_Size: 4096,
        Address: '0x00007f0000001000',
        ...during(500, 1500),
      },
      {
        Kind: 'MEMORY_ALLOCATION',
        Operation: 'MEMORY_ALLOCATION_FREE',
        Agent_Id: '',
        Address: '0x00007f0000001000',
        ...during(97_000, 98_000),
      },
    ],
    scratch_memory_trace: [
      {
        Kind: 'SCRATCH_MEMORY',
        Operation: 'SCRATCH_MEMORY_ALLOC',
        Agent_Id: 'Agent 1',
        Queue_Id: 1,
        Allocation_Size: 65_536,
        ...thread,
        ...during(23_000, 24_000),
      },
    ],
  };
}

export const FULL_RUN_EVENTS = { kernel: 3, hip: 3, hsa: 3, marker: 2, copy: 1, allocation: 2, scratch: 1, rccl: 1 };

export function textOf(kind: FileKind, rows: CsvRow[]): string {
  return csvText(rocm7Headers[kind], rows);
}

export function writeFile(folder: string, name: string, content: string | Uint8Array): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** As `rocpd convert` writes processes: one set of files, a Guid column, other letter case, and all calls in one file. */
export function writeConverted(folder: string, processes: Record<string, Records>): void {
  const sources: Record<string, FileKind[]> = {
    kernel_trace: ['kernel_trace'],
    regions_trace: ['hip_api_trace', 'hsa_api_trace', 'marker_api_trace', 'rccl_api_trace'],
    memory_copy_trace: ['memory_copy_trace'],
    memory_allocation_trace: ['memory_allocation_trace'],
    scratch_memory_trace: ['scratch_memory_trace'],
    counter_collection_trace: ['counter_collection'],
    agent_info: ['agent_info'],
  };
  for (const [name, kinds] of Object.entries(sources)) {
    const rows = Object.entries(processes).flatMap(([Guid, records]) =>
      kinds.flatMap((kind) => records[kind] ?? []).map((row) => ({ ...row, Guid })),
    );
    const text = csvText(`Guid ${rocm7Headers[kinds[0]]}`, rows)
      .replace('LDS_', 'Lds_')
      .replaceAll(/(V|S)GPR/g, '$1gpr');
    if (rows.length) writeFile(folder, `out_${name}.csv`, text);
  }
}
