import { greatest, max } from 'd3-array';
import { plural } from '../../../../shared/base/text';
import type { Finding } from '../../../../shared/contract/analysis';
import type { Run } from '../../capture/runs/model';
import { rules } from './rules/registry';
import type { GpuEvidence, Rule } from './rules/rule';
import { isSerialised } from './tallies/health';

/** A finding must be worth this share of the time that it is measured against. */
const LEAST_SHARE = 0.01;

/** GPUs work side by side, so what a run can save is not their sum. A rule is given for the GPU that has the most at stake. */
function findingOf(rule: Rule, gpus: GpuEvidence[]): Finding | undefined {
  const wholeNs = max(gpus, ({ time }) => (rule.about === 'idling' ? time.spanNs : time.busyNs)) ?? 0;
  const worthwhile = gpus.flatMap((gpu) => {
    const found = rule.find(gpu);
    return found && found.atStakeNs > 0 && found.atStakeNs >= LEAST_SHARE * wholeNs ? [{ time: gpu.time, found }] : [];
  });
  const worst = greatest(worthwhile, ({ found }) => found.atStakeNs);
  if (!worst) return undefined;
  const { time, found } = worst;
  const others =
    worthwhile.length > 1 ? `, which has the most at stake of the ${plural(worthwhile.length, 'GPU')} that show this` : '';
  const where = gpus.length > 1 ? ` The figures are those of ${time.label}${others}.` : '';
  return { rule: rule.id, ...found, agent: time.agent, evidence: found.evidence + where, examples: found.examples() };
}

/** By the time at stake. */
export function findingsOf(run: Run, gpus: GpuEvidence[]): Finding[] {
  const idlesByItself = !isSerialised(run) && !run.isWaveTrace;
  return rules
    .filter(({ about }) => about === 'kernels' || idlesByItself)
    .flatMap((rule) => findingOf(rule, gpus) ?? [])
    .toSorted((a, b) => b.atStakeNs - a.atStakeNs);
}
