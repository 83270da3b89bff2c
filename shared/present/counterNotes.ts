import { CONSTANT_BLOCK, MIXED_BLOCK, OTHER_BLOCK } from '../counters/catalogue';
import { familyOf } from '../counters/names';
import type { CounterState } from '../counters/states';

export const stateNotes: Record<CounterState, string> = {
  collected: 'has a value other than zero',
  zero: 'collected, and always zero',
  rejected: 'requested, and the profiler could not find it',
  crashed: 'requested in a pass that died',
  missing: 'requested, yet absent from the results',
  unknown: 'no results or no definitions to tell from',
  unsupported: 'not defined for this architecture',
  available: 'defined for this architecture, not requested',
};

/** In the order of the matrix: from the command processor down to memory. */
export const blockNotes: ReadonlyMap<string, string> = new Map([
  ['GRBM', 'clock cycles, and whether the GPU is active'],
  ['CPC', 'compute command processor'],
  ['CPF', 'command fetch'],
  ['SPI', 'hands workgroups to compute units'],
  ['SQ', 'waves, instruction issue, LDS and the scalar caches'],
  ['TA', 'addresses of vector memory instructions'],
  ['TD', 'returns vector memory data'],
  ['TCP', 'vector L1 cache'],
  ['TCC', 'L2 cache and its traffic to memory'],
  ['GL2C', 'L2 cache of RDNA GPUs'],
  ['TCA', 'L2 cache arbiter'],
  ['GDS', 'global data share'],
  [MIXED_BLOCK, 'formulas over several blocks'],
  [CONSTANT_BLOCK, 'properties of the GPU, for use in formulas'],
  [OTHER_BLOCK, 'not in the catalogue'],
]);

const notes: Record<string, string> = {
  GRBM_GUI_ACTIVE: 'Cycles in which the GPU had work, added up over its dies.',
  SQ_WAVES: 'Waves that were launched.',
  SQ_INSTS: 'Instructions that were issued, of every type.',
  SQ_BUSY_CU_CYCLES: 'Time for which compute units held a wave, added up over them.',
  SQ_WAVE_CYCLES: 'Time that waves were resident, added up over them, in units of four cycles.',
  SQ_LEVEL_WAVES_ACCUM: 'The number of resident waves, added up over every cycle.',
  SQ_IFETCH: 'Requests for instructions.',
  SQ_IFETCH_LEVEL_ACCUM: 'Instruction requests in flight, added up over every cycle.',
  SQ_ACTIVE_INST_VALU: 'Time spent on vector arithmetic, in units of four cycles.',
  SQ_ACTIVE_INST_SCA: 'Time spent on scalar instructions, in units of four cycles.',
  SQ_ACTIVE_INST_FLAT: 'Time spent issuing flat and global memory instructions.',
  SQ_ACTIVE_INST_VMEM: 'Time spent issuing buffer memory instructions.',
  SQ_THREAD_CYCLES_VALU: 'Time spent on vector arithmetic, times the lanes that were active.',
  SQ_VALU_MFMA_BUSY_CYCLES: 'Cycles in which a matrix unit worked.',
  SQ_LDS_IDX_ACTIVE: 'Cycles in which LDS served accesses, conflicts included.',
  SQ_LDS_BANK_CONFLICT: 'Cycles that LDS lost because lanes wanted the same bank.',
  SQC_DCACHE_HITS: 'Scalar loads that the scalar cache answered.',
  SQC_DCACHE_MISSES: 'Scalar loads that went on to L2.',
  SQC_ICACHE_HITS: 'Instruction fetches that the instruction cache answered.',
  SQC_ICACHE_MISSES: 'Instruction fetches that went on to L2.',
  TCP_TOTAL_CACHE_ACCESSES: 'Cache lines looked up in vector L1.',
  TCP_TCC_READ_REQ: 'Reads that vector L1 passed to L2.',
  TCP_TCC_WRITE_REQ: 'Writes that vector L1 passed to L2.',
  TCP_TCC_ATOMIC_WITH_RET_REQ: 'Atomics passed to L2 whose old value is wanted.',
  TCP_TCC_ATOMIC_WITHOUT_RET_REQ: 'Atomics passed to L2 whose old value is not wanted.',
  TCC_HIT: 'Requests that L2 answered itself.',
  TCC_MISS: 'Requests for lines that L2 did not hold.',
  TCC_REQ: 'Requests that reached L2.',
  TCC_BUSY: 'Cycles in which an L2 channel had a request pending.',
  TCC_BUBBLE: 'On gfx942, the reads from beyond L2 that were 128 bytes long.',
  FETCH_SIZE: 'KiB read from beyond L2.',
  WRITE_SIZE: 'KiB written beyond L2.',
  L2CacheHit: 'The L2 hit rate in percent, as the profiler works it out.',
  VALUBusy: 'VALU utilisation in percent, as the profiler works it out.',
  VALUUtilization: 'The percentage of a wave’s lanes that were active in vector arithmetic.',
};

const operations: Record<string, string> = {
  ADD: 'additions',
  MUL: 'multiplications',
  FMA: 'fused multiply-adds',
  TRANS: 'transcendental functions',
};
const fabricKinds: Record<string, string> = {
  '': '',
  DRAM: ' that were for local memory',
  LEVEL: ' in flight, added up over every cycle',
};
const notePatterns: [RegExp, (match: string[]) => string][] = [
  [
    /^SQ_INSTS_VALU_(ADD|MUL|FMA|TRANS)_F(\d+)$/,
    ([, kind, bits]) => `Vector instructions that were ${bits}-bit ${operations[kind]}.`,
  ],
  [/^SQ_INSTS_VALU_INT(\d+)$/, ([, bits]) => `Vector instructions on ${bits}-bit integers.`],
  [/^SQ_INSTS_VALU_MFMA_MOPS_(\w+)$/, ([, type]) => `Matrix operations on ${type}, in units of 512.`],
  [
    /^TCC_EA0?_(RD|WR)REQ(?:_(\d+)B|_(DRAM|LEVEL))?$/,
    ([, way, bytes, kind = '']) =>
      `${way === 'RD' ? 'Reads from' : 'Writes to'} beyond L2${bytes ? ` that were ${bytes} bytes long` : fabricKinds[kind]}.`,
  ],
];

/** Tracelane's own line on a counter that its metrics use. */
export function counterNote(name: string): string | undefined {
  const family = familyOf(name);
  if (Object.hasOwn(notes, family)) return notes[family];
  for (const [pattern, describe] of notePatterns) {
    const match = pattern.exec(family);
    if (match) return describe(match);
  }
  return undefined;
}
