// A run of any length that is as varied as a real one: many kernels with long names, and sizes that change as it goes on.
export const BUSY_GPUS = 4;
export const LAUNCHES_IN_A_STEP = 2000;
export const busyKernels = Array.from(
  { length: 120 },
  (_, id) =>
    [
      `matmul_bf16_tile${id}x96x64${'_stage2_pad4_swizzle8_prefetch1_wave64x2_split3_store16_depth4'.repeat(7)}`,
      `void busy::elementwise<${id}, busy::Scale<float>, busy::Pointers<3> >(int, busy::Scale<float>, busy::Pointers<3>)`,
      `void busy::attention<${id}${', busy::Block<busy::Extent<64, 128, 16>, busy::Packed>'.repeat(6)}>(half*, half const*)`,
      `triton_fused_softmax_${id}`,
    ][id % 4],
);

/** Times are nanoseconds from the run's start. */
export interface BusyLaunch {
  id: number;
  gpu: number;
  kernelId: number;
  /** The length of the step's sequences. */
  size: number;
  /** The host has 20 µs from here for its calls. */
  at: number;
  kernel: [number, number];
}

export function* busyLaunches(count: number): Generator<BusyLaunch> {
  for (let index = 0; index < count; index++) {
    const kernelId = (((index * 48_271) % 2_147_483_647) % 65_521) % busyKernels.length;
    const size = 128 + ((Math.floor(index / LAUNCHES_IN_A_STEP) * 389) % 512);
    const at = index * 25_000;
    const start = at + 21_000;
    yield {
      id: index + 1,
      gpu: index % BUSY_GPUS,
      kernelId,
      size,
      at,
      kernel: [start, start + 3000 + 600 * kernelId + (index % 4001)],
    };
  }
}

/** By kernel: its calls and its total time. */
export function busyTotals(count: number): Record<string, [number, number]> {
  const totals = {};
  for (const { kernelId, kernel } of busyLaunches(count)) {
    const total = (totals[busyKernels[kernelId]] ??= [0, 0]);
    total[0]++;
    total[1] += kernel[1] - kernel[0];
  }
  return totals;
}
