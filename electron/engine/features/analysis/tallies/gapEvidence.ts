import { greatest, maxIndex } from 'd3-array';
import { formatShare } from '../../../../../shared/base/text';
import { formatDuration } from '../../../../../shared/base/timeText';
import { gapCauses, type Gap, type GapCause } from '../../../../../shared/contract/analysis';
import type { RunContext } from '../../../query/context';
import { blockingCauses, type HostThread } from '../../../query/hostThreads';
import { eventLabel } from '../../../query/labels';
import type { WorkingGpu } from '../../../query/workingGpus';
import { gapTarget, type FoundGap, type GapDoubt } from './gaps';

/** A gap of seconds can hold millions of calls, and its first ones tell enough. */
const MOST_CALLS_READ = 20_000;

/** What a thread did in an interval: for a blocking cause the call of that kind, else the innermost thing that fills half of it. */
function activityOf(context: RunContext, thread: HostThread, fromNs: number, toNs: number, cause: GapCause): string {
  const blocker = blockingCauses.indexOf(cause);
  const totals = new Map<string, { label: string; ns: number; lengthNs: number }>();
  for (const lane of blocker < 0 ? thread.lanes : thread.blocking) {
    lane.seek(fromNs);
    const limit = lane.position + MOST_CALLS_READ;
    do {
      const ns = Math.min(toNs, lane.end) - Math.max(fromNs, lane.start);
      if (ns <= 0 || (blocker >= 0 && lane.blockerOf(lane.name) !== blocker)) continue;
      const label = eventLabel(context, lane.track, lane.name);
      const key = `${lane.track.key} ${lane.lane.index.pageOffsets[0][0]} ${label}`;
      const total = totals.get(key) ?? { label, ns: 0, lengthNs: 0 };
      totals.set(key, { label, ns: total.ns + ns, lengthNs: total.lengthNs + lane.end - lane.start });
    } while (lane.position < limit && lane.nextBefore(toNs));
  }
  const all = [...totals.values()];
  const innermost = greatest(
    all.filter(({ ns }) => blocker < 0 && ns >= (toNs - fromNs) / 2),
    ({ lengthNs }) => -lengthNs,
  );
  const most = innermost ?? greatest(all, ({ ns }) => ns);
  const who = thread.id === undefined ? 'Its thread' : `Thread ${thread.id}`;
  if (!most) return `${who} was in no traced call.`;
  const during = `in ${most.label} for ${formatDuration(most.ns)}`;
  return innermost || blocker >= 0
    ? `${who} was ${during}.`
    : `${who} was in no one traced call for long: at most ${during} (${formatShare(most.ns / (toNs - fromNs))}).`;
}

const doubtTexts: Record<GapDoubt, string> = {
  'missing work': 'in which launched work that was not recorded may have run',
  'earlier work': 'which was launched as the recording began. Work that was launched before that may have run here',
  'wrong launch': 'whose correlation id leads to a call that cannot have launched it',
};

export function evidenceOf(context: RunContext, { fromNs, toNs, next, thread, doubt }: FoundGap, cause: GapCause): string {
  const label = eventLabel(context, next.track, next.name);
  if (doubt) return `A gap before ${label}, ${doubtTexts[doubt]}.`;
  if (cause === 'unknown')
    return `A gap before ${label}, ${Number.isNaN(next.callStart) ? 'whose launch was not recorded' : 'which starts before its launch'}.`;
  const launch = `${next.call ?? 'The launch'} of ${label}`;
  if (cause === 'waiting')
    return `${launch} had returned ${formatDuration(next.start - next.callEnd)} before it started. The capture does not say what it waited for.`;
  const when =
    next.callStart > fromNs ? `began ${formatDuration(next.callStart - fromNs)} after the GPU ran dry` : 'was still under way';
  return `${launch} ${when}.` + (thread ? ` ${activityOf(context, thread, fromNs, Math.min(toNs, next.callEnd), cause)}` : '');
}

export function describeGap(context: RunContext, gpus: WorkingGpu[], gap: FoundGap): Gap {
  const { agent } = gpus[gap.gpu];
  const cause = gapCauses[maxIndex(gap.parts)];
  return {
    agent: agent.id,
    gpu: agent.label,
    startNs: gap.fromNs,
    durationNs: gap.toNs - gap.fromNs,
    cause,
    parts: Object.fromEntries(gapCauses.flatMap((one, index) => (gap.parts[index] ? [[one, gap.parts[index]]] : []))),
    evidence: evidenceOf(context, gap, cause),
    target: gapTarget(gap),
  };
}
