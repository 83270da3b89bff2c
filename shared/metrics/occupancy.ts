import type { EventFields } from '../model/fields';

/** Of the architectures whose SIMDs hold 8 waves and 512 registers a lane, four to a compute unit. */
const ldsPerUnit = new Map([
  ['gfx90a', 64 << 10],
  ['gfx940', 64 << 10],
  ['gfx941', 64 << 10],
  ['gfx942', 64 << 10],
  ['gfx950', 160 << 10],
]);
export const MOST_WAVES = 8;
export const SIMDS = 4;
const REGISTERS = 512;
const GRANULE = 8;
const WAVE_SIZE = 64;

const sidesOf = (size: string | undefined): number[] => (size ? size.split(' × ').map(Number) : [NaN]);
const product = (sides: number[]): number => sides.reduce((total, side) => total * side, 1);

/** NaN if the capture lacks the sizes. */
export function workgroupsOf({ groups, grid, workgroup }: EventFields): number {
  if (groups) return product(sidesOf(groups));
  const items = sidesOf(grid);
  const sizes = sidesOf(workgroup);
  return items.length === sizes.length
    ? product(items.map((side, axis) => Math.ceil(side / sizes[axis])))
    : Math.ceil(product(items) / product(sizes));
}

/** The most waves that one SIMD can hold of a kernel, and why; nothing if that cannot be told. */
export function occupancyOf(
  arch: string | null,
  fields: EventFields,
): { waves: number; groupWaves: number; limit: 'registers' | 'LDS' } | undefined {
  const { vgprs = 0, accumVgprs = 0, ldsBytes = 0, workgroup } = fields;
  const lds = ldsPerUnit.get(arch ?? '');
  const groupWaves = Math.ceil(product(sidesOf(workgroup)) / WAVE_SIZE);
  if (!lds || !groupWaves) return undefined;
  const byRegisters = Math.floor(REGISTERS / (Math.ceil((vgprs + accumVgprs) / GRANULE) * GRANULE));
  const byLds = (Math.floor(lds / ldsBytes) * groupWaves) / SIMDS;
  const waves = Math.min(MOST_WAVES, byRegisters, byLds);
  return waves > 0 ? { waves, groupWaves, limit: byLds < byRegisters ? 'LDS' : 'registers' } : undefined;
}
