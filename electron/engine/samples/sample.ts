import { join } from 'node:path';
import { SYNTHETIC_MARK } from '../../../shared/model/agents';
import { writeCsvFiles, type CsvRow, type FileKind } from './csvFiles';

const machines = [
  { host: 'synthetic-mi300', arch: 'gfx942', pid: 4242, speed: 1, bootTicks: 912_345_000_000_000n, counters: [] },
  {
    host: 'synthetic-mi350',
    arch: 'gfx950',
    pid: 5150,
    speed: 1.6,
    bootTicks: 77_000_000_000_000n,
    counters: ['SQ_INSTS_VALU_MFMA_MOPS_F6F4', 'TCC_EA0_RDREQ_128B'],
  },
];
const sharedCounters = [
  'SQ_WAVES',
  'SQ_INSTS_VALU',
  'SQ_INSTS_LDS',
  'SQ_LDS_BANK_CONFLICT',
  'GRBM_GUI_ACTIVE',
  'TCC_HIT_sum',
  'TCC_MISS_sum',
  'TCC_BUBBLE_sum',
];

const layer = [
  {
    name: 'void demo::rms_norm<__hip_bfloat16, 1024>(__hip_bfloat16*, __hip_bfloat16 const*, int)',
    ns: 45_000,
    grid: 32_768,
    lds: 512,
    vgprs: 24,
  },
  { name: 'gemm_bf16_MT256x128x64_qkv', ns: 420_000, grid: 311_296, lds: 49_152, vgprs: 128 },
  {
    name: 'void demo::paged_attention<__hip_bfloat16, 128, 256>(float*, float const*, int const*, int)',
    ns: 610_000,
    grid: 155_648,
    lds: 16_384,
    vgprs: 96,
  },
  { name: 'gemm_bf16_MT256x256x64_mlp', ns: 780_000, grid: 622_592, lds: 65_536, vgprs: 128 },
  {
    name: 'void demo::elementwise<4, demo::SiluMul<float> >(int, demo::SiluMul<float>)',
    ns: 70_000,
    grid: 1_048_576,
    lds: 0,
    vgprs: 16,
  },
];
const STEPS = 6;
const LAYERS = 3;

function writeMachine(folder: string, { host, arch, pid, speed, bootTicks, counters }: (typeof machines)[number]): void {
  const files: Partial<Record<FileKind, CsvRow[]>> = {};
  const add = (kind: FileKind, row: CsvRow): void => void (files[kind] ??= []).push(row);
  const during = (fromNs: number, toNs: number): CsvRow => ({
    Start_Timestamp: bootTicks + BigInt(Math.round(fromNs)),
    End_Timestamp: bootTicks + BigInt(Math.round(toNs)),
  });
  const thread = { Process_Id: pid, Thread_Id: pid };
  let hostNs = 0;
  let gpuNs = 0;
  let correlation = 0;
  let dispatch = 0;

  /** A HIP call with an HSA call inside it. Returns the id that the GPU's work carries. */
  function call(hip: string, hsa: string, lengthNs: number): number {
    add('hip_api_trace', {
      ...thread,
      Domain: 'HIP_RUNTIME_API_EXT',
      Function: hip,
      Correlation_Id: ++correlation,
      ...during(hostNs, hostNs + lengthNs),
    });
    add('hsa_api_trace', {
      ...thread,
      Domain: 'HSA_CORE_API',
      Function: hsa,
      Correlation_Id: ++correlation,
      ...during(hostNs + lengthNs * 0.3, hostNs + lengthNs * 0.9),
    });
    hostNs += lengthNs + 25_000;
    return correlation;
  }

  function onGpu(lengthNs: number): CsvRow {
    const startNs = Math.max(gpuNs + 4000, hostNs);
    gpuNs = startNs + lengthNs;
    return during(startNs, gpuNs);
  }

  function copy(direction: string, source: string, destination: string, lengthNs: number): void {
    const id = call('hipMemcpyAsync', 'hsa_amd_memory_async_copy_on_engine', 60_000);
    add('memory_copy_trace', {
      Kind: 'MEMORY_COPY',
      Direction: `MEMORY_COPY_${direction}`,
      Source_Agent_Id: source,
      Destination_Agent_Id: destination,
      Correlation_Id: id,
      ...onGpu(lengthNs),
    });
  }

  function launch(kernel: (typeof layer)[number]): void {
    const id = call('hipLaunchKernel', 'hsa_signal_store_screlease', 70_000);
    const wobble = 1 + (((++dispatch * 7919) % 101) - 50) / 600;
    const row = {
      ...thread,
      Kind: 'KERNEL_DISPATCH',
      Agent_Id: 'Agent 1',
      Queue_Id: 1,
      Stream_Id: 1,
      Dispatch_Id: dispatch,
      Kernel_Id: layer.indexOf(kernel) + 1,
      Kernel_Name: kernel.name,
      Correlation_Id: id,
      LDS_Block_Size: kernel.lds,
      VGPR_Count: kernel.vgprs,
      SGPR_Count: 48,
      Workgroup_Size: 256,
      Workgroup_Size_X: 256,
      Workgroup_Size_Y: 1,
      Workgroup_Size_Z: 1,
      Grid_Size: kernel.grid,
      Grid_Size_X: kernel.grid,
      Grid_Size_Y: 1,
      Grid_Size_Z: 1,
      ...onGpu((kernel.ns * wobble) / speed),
    };
    add('kernel_trace', row);
    for (const [index, name] of [...sharedCounters, ...counters].entries()) {
      const unused = name === 'TCC_BUBBLE_sum' || (name.includes('LDS') && !kernel.lds);
      const value = name === 'SQ_WAVES' ? kernel.grid / 64 : Math.round((kernel.ns * wobble * 40) / (index + 1) ** 2);
      add('counter_collection', { ...row, Counter_Name: name, Counter_Value: unused ? 0 : value });
    }
  }

  function range(name: string, body: () => void): void {
    const startNs = hostNs;
    const id = ++correlation;
    body();
    add('marker_api_trace', {
      ...thread,
      Domain: 'MARKER_CORE_RANGE_API',
      Function: name,
      Correlation_Id: id,
      ...during(startNs, hostNs),
    });
  }

  for (let step = 1; step <= STEPS; step++) {
    range(`step ${step}`, () => {
      range('load batch', () => void (hostNs += step === 4 ? 9_000_000 : 1_500_000));
      copy('HOST_TO_DEVICE', 'Agent 0', 'Agent 1', 500_000);
      range('forward', () => {
        for (let index = 0; index < LAYERS; index++) layer.forEach(launch);
      });
      copy('DEVICE_TO_HOST', 'Agent 1', 'Agent 0', 150_000);
      call('hipStreamSynchronize', 'hsa_signal_wait_scacquire', gpuNs - hostNs + 20_000);
    });
  }
  add('agent_info', {
    Node_Id: 0,
    Logical_Node_Id: 0,
    Agent_Type: 'CPU',
    Name: 'Synthetic CPU',
    Vendor_Name: 'CPU',
    Product_Name: 'Synthetic CPU',
  });
  for (const node of [1, 2])
    add('agent_info', {
      Node_Id: node,
      Logical_Node_Id: node,
      Agent_Type: 'GPU',
      Num_Xcc: 8,
      Name: arch,
      Vendor_Name: 'AMD',
      Product_Name: `${SYNTHETIC_MARK} ${arch}`,
    });
  writeCsvFiles(join(folder, host, String(pid)), files);
}

/** Writes a made-up run of a small transformer on a gfx942 and a gfx950 host, and returns its folder. */
export function writeSample(parent: string): string {
  const folder = join(parent, 'synthetic-sample');
  for (const machine of machines) writeMachine(folder, machine);
  return folder;
}
