/** In the order in which AMD's decoded files number them. */
export const instructionClasses = [
  'other',
  'SMEM',
  'SALU',
  'VMEM',
  'FLAT',
  'LDS',
  'VALU',
  'branch taken',
  'branch not taken',
  'wait',
  'context switch',
  'message',
  'BVH',
] as const;
export type InstructionClass = (typeof instructionClasses)[number];

export const classNumbers = Object.fromEntries(instructionClasses.map((name, number) => [name, number])) as Record<
  InstructionClass,
  number
>;

export const classMeanings: Record<InstructionClass, string> = {
  other: 'of no known class',
  SMEM: 'scalar memory',
  SALU: 'scalar arithmetic',
  VMEM: 'vector memory',
  FLAT: 'flat, global and scratch memory',
  LDS: 'local data share',
  VALU: 'vector and matrix arithmetic',
  'branch taken': 'branches that jumped',
  'branch not taken': 'branches that fell through',
  wait: 'waits, barriers and no-ops',
  'context switch': 'traps and context switches',
  message: 'messages, and the end of the program',
  BVH: 'ray tracing',
};

/** In the order in which AMD's decoded files number them. */
export const waveStates = ['empty', 'idle', 'executing', 'waiting', 'stalled'] as const;
export type WaveState = (typeof waveStates)[number];

/** In cycles, summed over the detailed waves. Latency includes stall; idle is the time before an instruction was ready. */
export interface InstructionTotals {
  hits: number;
  latency: number;
  stall: number;
  idle: number;
}

export function noTotals(): InstructionTotals {
  return { hits: 0, latency: 0, stall: 0, idle: 0 };
}
