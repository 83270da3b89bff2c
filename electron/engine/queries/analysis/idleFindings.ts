import { sum } from 'd3-array';
import { formatCount, formatShare, plural } from '../../../../shared/base/text';
import { formatDuration, formatTime } from '../../../../shared/base/timeText';
import { gapCauses, type GapCause, type GpuTime } from '../../../../shared/contract/analysis';
import { recordCommands } from '../../../../shared/model/recording';
import { perRun, type RunContext } from '../context';
import { BLOCKING_COPY, SYNCHRONISE } from './gapCauses';
import { evidenceOf } from './gapEvidence';
import { gapTarget, LEAST_REPEATS, LONG_GAP_NS, type FoundGap, type GpuGaps, type Ranking } from './gaps';
import type { GpuFinding } from './stakes';

const hasCallsIn = perRun(({ run }) => run.tracks.some(({ stored }) => stored.kind === 'hip' || stored.kind === 'hsa'));

/** Findings about the time in which one GPU computes nothing. Each counts only such time. */
export function idleFindings(context: RunContext, time: GpuTime, tally: GpuGaps): GpuFinding[] {
  const { stretches, blocked, hostWork, queued } = tally;
  const ofCause = (cause: GapCause): Ranking<FoundGap> => tally.byCause[gapCauses.indexOf(cause)];
  const [allocation, load, unknown] = [ofCause('allocation'), ofCause('load'), ofCause('unknown')];
  const from = (
    { totalNs, top }: Ranking<FoundGap>,
    causeOf: (gap: FoundGap) => GapCause,
  ): Pick<GpuFinding, 'atStakeNs' | 'examples'> => ({
    atStakeNs: totalNs,
    examples: () => top.map(({ ns, item }) => ({ ns, text: evidenceOf(context, item, causeOf(item)), target: gapTarget(item) })),
  });
  const idleFor = ({ totalNs, count }: Ranking<FoundGap>): string =>
    `GPU idle for ${formatDuration(totalNs)} in ${plural(count, 'gap')}`;
  const hasCalls = hasCallsIn(context);

  const findings: (GpuFinding | false)[] = [
    {
      rule: 'launch-bound',
      title: 'The host cannot launch as fast as the GPU works',
      atStakeNs: stretches.totalNs,
      evidence: `In ${plural(stretches.count, 'stretch', 'stretches')}, ${formatCount(tally.stretchGaps)} launches came after the GPU had run dry, ${formatDuration(stretches.totalNs / tally.stretchGaps || 0)} of idle time each.`,
      nextStep:
        'Replay these launches as a HIP graph, fuse kernels, or give each more work. Tracing slows launches too, so check the gain without it.',
      examples: () =>
        stretches.top.map(({ ns, item: { fromNs, toNs, gaps } }) => ({
          ns,
          text: `${plural(gaps, 'late launch', 'late launches')} from ${formatTime(fromNs, 'ns', (toNs - fromNs) / 100)} on leave ${time.label} ${formatShare(ns / (toNs - fromNs))} idle.`,
          target: { range: { fromNs, toNs } },
        })),
    },
    blocked.count >= LEAST_REPEATS && {
      rule: 'synchronise-loop',
      title: 'The host synchronises again and again',
      ...from(blocked, ({ parts }) => (parts[SYNCHRONISE] >= parts[BLOCKING_COPY] ? 'synchronise' : 'copy')),
      evidence: `${idleFor(blocked)}, while the launching thread was in a synchronise or a blocking copy. Time in which the GPU worked is not counted.`,
      nextStep:
        'Synchronise once after the loop, and use events and asynchronous copies inside it. In PyTorch, look for .item(), .cpu() and printing.',
    },
    {
      rule: 'host-work',
      title: 'The GPU waits while the host does other work',
      ...from(hostWork, () => 'late'),
      evidence: `${idleFor(hostWork)} of ${formatDuration(LONG_GAP_NS)} or more, before the next launch was made.`,
      nextStep:
        'Overlap that work with the GPU’s, or move it out of the loop. If the thread was in no traced call, add markers or use a CPU profiler.',
    },
    {
      rule: 'allocations',
      title: 'Allocations hold up launches',
      ...from(allocation, () => 'allocation'),
      evidence: `${idleFor(allocation)}, while the launching thread allocated or freed memory.`,
      nextStep: 'Allocate once and reuse the buffers, or use a pool such as hipMallocAsync.',
    },
    {
      rule: 'code-loads',
      title: 'Code objects are loaded on the way',
      ...from(load, () => 'load'),
      evidence: `${idleFor(load)}, while the launching thread loaded or compiled code.`,
      nextStep: 'This happens at a kernel’s first use. Warm up before you measure, or select a later range.',
    },
    {
      rule: 'queued-idle',
      title: 'Launched work waits on an idle GPU',
      ...from(queued, () => 'waiting'),
      evidence: `${idleFor(queued)}, though the next work had been launched. That is ${formatDuration(queued.totalNs / queued.count || 0)} a gap.`,
      nextStep:
        'A few microseconds between kernels are the cost of each dispatch, which only fewer kernels save. Longer waits point to an event or a barrier that depends on another stream or GPU.',
    },
    {
      rule: 'unexplained-idle',
      title: 'Idle time that this capture cannot explain',
      ...from(unknown, () => 'unknown'),
      evidence: `${idleFor(unknown)}, before work with no usable launch.${unknown.count > unknown.top.length ? ` The ${unknown.top.length} longest make up ${formatShare(sum(unknown.top, ({ ns }) => ns) / unknown.totalNs)} of that.` : ''}`,
      nextStep: hasCalls
        ? 'Select a range that begins after the first recorded launch.'
        : 'The capture has no HIP calls, so it cannot say what the host did. Record them too:',
      command: hasCalls ? undefined : recordCommands.trace,
    },
    {
      rule: 'exposed-communication',
      title: 'Collectives run with no compute beside them',
      atStakeNs: time.exposedCommNs,
      evidence: `No compute covers ${formatDuration(time.exposedCommNs)} of collective kernels. That includes their wait for the slowest rank.`,
      nextStep:
        'Under Collectives, compare the mean bandwidth with the best: a large difference is waiting, so look for a slow rank. Otherwise overlap them with compute, or send fewer and larger messages.',
      examples: () => [
        {
          ns: time.exposedCommNs,
          text: `${formatShare(time.exposedCommNs / time.spanNs)} of the span of ${time.label}.`,
          target: time.targets.exposedCommNs ?? {},
        },
      ],
    },
  ];
  return findings.filter((finding) => finding !== false);
}
