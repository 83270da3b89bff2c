import { greatest, groups, sum } from 'd3-array';
import { formatBytes, formatCount, formatValue, plural } from '../../../../shared/base/text';
import { formatDuration } from '../../../../shared/base/timeText';
import type { Finding } from '../../../../shared/contract/analysis';
import { MOST_WAVES, occupancyOf, SIMDS, workgroupsOf } from '../../../../shared/metrics/occupancy';
import type { Family } from '../../../../shared/model/families';
import { EXAMPLES } from './gaps';
import { SHORT_NS, type LaunchShape } from './launchShapes';
import type { GpuFinding } from './stakes';

const SMALL_COPY_BYTES = 64 << 10;
const LEAST_COPIES = 100;
const LOW_OCCUPANCY_WAVES = 2;
/** These trade waves for registers and LDS on purpose. */
const tiledFamilies: (Family | undefined)[] = ['GEMM', 'attention', 'convolution'];

interface Hit {
  calls: number;
  ns: number;
  text: string;
}

interface KernelRule extends Pick<Finding, 'rule' | 'title' | 'nextStep'> {
  leastCalls?: number;
  test(shape: LaunchShape): Hit | false;
  evidence(calls: number, ns: number, names: number): string;
}

/** A collective's shape is RCCL's choice, and its length is mostly waiting. */
const isTunable = ({ family }: LaunchShape): boolean => family !== undefined && family !== 'collective';
const dispatchesOf = (calls: number, names: number): string =>
  `${plural(calls, 'dispatch', 'dispatches')} of ${plural(names, 'kernel')}`;

const rules: KernelRule[] = [
  {
    rule: 'small-copies',
    title: 'Many small copies',
    leastCalls: LEAST_COPIES,
    test({ track, name, fields: { bytes }, calls, totalNs, shortCalls, shortNs }) {
      if (track.stored.kind !== 'copy' && !name.startsWith('__amd_rocclr_copy')) return false;
      if (bytes === undefined)
        return { calls: shortCalls, ns: shortNs, text: `each under ${formatDuration(SHORT_NS)}; their size was not recorded` };
      return bytes <= SMALL_COPY_BYTES && { calls, ns: totalNs, text: `most of the time in copies of ${formatBytes(bytes)}` };
    },
    evidence: (calls, ns) =>
      `${formatCount(calls)} copies take ${formatDuration(ns / calls)} each, which is the fixed cost of a copy more than its bytes.`,
    nextStep: 'Gather them into one buffer and copy that once, or keep the data where it is used.',
  },
  {
    rule: 'scratch',
    title: 'Kernels use scratch memory',
    test: (shape) =>
      isTunable(shape) &&
      Boolean(shape.fields.scratchBytes) && {
        calls: shape.calls,
        ns: shape.totalNs,
        text: `${formatBytes(shape.fields.scratchBytes ?? 0)} of scratch for each work-item`,
      },
    evidence: (calls, _, names) =>
      `Scratch lies in global memory, and is used by ${dispatchesOf(calls, names)}. All their time is given; the capture does not say how much of it scratch costs.`,
    nextStep:
      'Compile with -Rpass-analysis=kernel-resource-usage to see spills. Set __launch_bounds__, use smaller tiles, and avoid local arrays with a variable index.',
  },
  {
    rule: 'small-grid',
    title: 'Grids too small for the GPU',
    test(shape) {
      const { gpu, fields, calls, totalNs, medianNs } = shape;
      const [workgroups, cus = NaN] = [workgroupsOf(fields), gpu.hardware.cus];
      // A kernel that is over in microseconds gains nothing from more compute units.
      return (
        isTunable(shape) &&
        workgroups > 0 &&
        workgroups <= cus / 2 &&
        medianNs > SHORT_NS && {
          calls,
          ns: Math.round(Math.min(totalNs * (1 - workgroups / cus), Math.max(0, totalNs - (calls * SHORT_NS) / 2))),
          text: `${plural(workgroups, 'workgroup')} for ${cus} compute units`,
        }
      );
    },
    evidence: (calls, _, names) => `At most half of the compute units get a workgroup in ${dispatchesOf(calls, names)}.`,
    nextStep:
      'Divide the work into more workgroups, with smaller tiles or a split reduction, or run such kernels side by side on several streams.',
  },
  {
    rule: 'low-occupancy',
    title: 'Registers or LDS limit occupancy',
    test(shape) {
      const { gpu, fields, family, calls, totalNs } = shape;
      const occupancy = isTunable(shape) && !tiledFamilies.includes(family) && occupancyOf(gpu.arch, fields);
      if (!occupancy || occupancy.waves > LOW_OCCUPANCY_WAVES) return false;
      const { waves, groupWaves, limit } = occupancy;
      const used =
        limit === 'LDS'
          ? `${formatBytes(fields.ldsBytes ?? 0)} of LDS`
          : `${(fields.vgprs ?? 0) + (fields.accumVgprs ?? 0)} vector registers`;
      // If all its waves fit at once, the limit holds none back.
      return (
        workgroupsOf(fields) * groupWaves > waves * SIMDS * (gpu.hardware.cus ?? NaN) && {
          calls,
          ns: Math.round(totalNs * (1 - waves / MOST_WAVES)),
          text: `${used} allow at most ${formatValue(waves)} of ${MOST_WAVES} waves on a SIMD`,
        }
      );
    },
    evidence: (calls, _, names) => `Few waves are there to hide the latency of memory in ${dispatchesOf(calls, names)}.`,
    nextStep: 'Check under Metrics whether they wait for memory. If so, use fewer registers or less LDS for each workgroup.',
  },
  {
    rule: 'outliers',
    title: 'Some dispatches take far longer than their like',
    test: (shape) =>
      isTunable(shape) && {
        calls: shape.outliers,
        ns: shape.excessNs,
        text: `up to ${formatDuration(shape.maxNs)}, where the median is ${formatDuration(shape.medianNs)}`,
      },
    evidence: (calls, ns, names) =>
      `With the same launch shape, ${dispatchesOf(calls, names)} took ${formatDuration(ns)} more than the median.`,
    nextStep: 'Look at what ran beside and before them: a first use, page migration, another process, or other input.',
  },
];

/** Of one GPU's shapes. Kernels on several queues overlap, so no finding is worth more than the time that the GPU was busy. */
export function kernelFindings(shapes: LaunchShape[], busyNs: number): GpuFinding[] {
  return rules.flatMap(({ rule, title, nextStep, leastCalls = 1, test, evidence }) => {
    const hits = shapes.flatMap((shape) => {
      const hit = test(shape);
      return hit && hit.calls ? [{ ...hit, shape }] : [];
    });
    const calls = sum(hits, (hit) => hit.calls);
    const totalNs = sum(hits, ({ ns }) => ns);
    if (calls < leastCalls) return [];
    const examples = groups(hits, ({ shape }) => shape.name).map(([, same]) => {
      const { shape, text } = greatest(same, ({ ns }) => ns) as (typeof same)[number];
      return {
        ns: sum(same, ({ ns }) => ns),
        text: `${formatCount(sum(same, (hit) => hit.calls))} × ${shape.label}: ${text}.`,
        target: shape.target,
      };
    });
    const top = examples.toSorted((a, b) => b.ns - a.ns).slice(0, EXAMPLES);
    return [
      {
        rule,
        title,
        atStakeNs: Math.min(totalNs, busyNs),
        evidence: evidence(calls, totalNs, examples.length),
        nextStep,
        examples: () => top,
      },
    ];
  });
}
