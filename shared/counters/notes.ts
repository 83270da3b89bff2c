import type { CounterState } from '../contract/counters';
import { CONSTANT_BLOCK, MIXED_BLOCK, OTHER_BLOCK } from './catalogue';

export const stateNotes: Record<CounterState, string> = {
  collected: 'has a value other than zero',
  zero: 'collected, and always zero',
  unknown: 'the architecture is not in the catalogue',
  unsupported: 'not defined for this architecture',
  available: 'defined for this architecture, not collected',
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
