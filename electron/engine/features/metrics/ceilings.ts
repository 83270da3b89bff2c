import { mean } from 'd3-array';
import type { Ceilings } from '../../../../shared/contract/metrics';
import { metrics } from '../../../../shared/metrics/metrics';
import { recipeFor, workOut } from '../../../../shared/metrics/recipes';

/** Each with its column in `roofline.csv`, and the metric whose peak stands in for it. */
const bandwidths = [
  ['HBM', 'hbmbw', 'fabricReadGBs'],
  ['L2', 'l2bw', 'l2GBs'],
  ['L1', 'l1bw', 'l1GBs'],
] as const;
const rates = [
  ['Vector FP64', 'fp64flops', 'valuGflops'],
  ['Vector FP32', 'fp32flops', ''],
  ['Matrix FP32', 'mfmaf32flops', 'mfmaF32Gflops'],
  ['Matrix FP16', 'mfmaf16flops', 'mfmaF16Gflops'],
  ['Matrix FP8', 'mfmaf8flops', 'mfmaF8Gflops'],
] as const;

export function peakOf(id: string, arch: string, figures: ReadonlyMap<string, number>): number | null {
  const recipe = recipeFor(metrics.find((metric) => metric.id === id)?.peak ?? [], arch, () => true);
  return (recipe && workOut(recipe, figures)) || null;
}

/** The mean of the measured devices or, without any, the peaks that follow from the GPU's figures. */
export function ceilingsOf(devices: Record<string, number>[], arch: string, figures: ReadonlyMap<string, number>): Ceilings {
  const measured = devices.length > 0;
  const valueOf = (column: string, id: string): number =>
    (measured ? mean(devices, (device) => device[column]) : peakOf(id, arch, figures)) ?? 0;
  return {
    measured,
    bandwidths: bandwidths.map(([level, column, id]) => ({ level, value: valueOf(column, id) })).filter(({ value }) => value),
    rates: rates.map(([title, column, id]) => ({ title, value: valueOf(column, id) })).filter(({ value }) => value),
  };
}
