import { greatest, groups } from 'd3-array';
import { plural } from '../../../../shared/base/text';
import type { Example, Finding, GpuTime } from '../../../../shared/contract/analysis';

/** A finding must be worth this share of the time that it is measured against. */
const LEAST_SHARE = 0.01;

/** What a rule finds on one GPU. Examples take some seeking, so they are made only for a finding that is shown. */
export interface GpuFinding extends Omit<Finding, 'agent' | 'examples'> {
  examples(): Example[];
}

/** GPUs work side by side, so what a run can save is not their sum. Each rule is given for the GPU that has the most at stake. */
export function runFindings(gpus: GpuTime[], findingsOf: (gpu: GpuTime) => GpuFinding[], wholeNs: number): Finding[] {
  const found = gpus.flatMap((gpu) => findingsOf(gpu).map((finding) => ({ gpu, finding })));
  const worthwhile = found.filter(({ finding: { atStakeNs } }) => atStakeNs > 0 && atStakeNs >= LEAST_SHARE * wholeNs);
  return groups(worthwhile, ({ finding }) => finding.rule).map(([, same]) => {
    const { gpu, finding } = greatest(same, (one) => one.finding.atStakeNs) ?? same[0];
    const others = same.length > 1 ? `, which has the most at stake of the ${plural(same.length, 'GPU')} that show this` : '';
    const where = gpus.length > 1 ? ` The figures are those of ${gpu.label}${others}.` : '';
    return { ...finding, agent: gpu.agent, evidence: finding.evidence + where, examples: finding.examples() };
  });
}
