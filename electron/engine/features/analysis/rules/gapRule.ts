import { plural } from '../../../../../shared/base/text';
import { formatDuration } from '../../../../../shared/base/timeText';
import { gapCauses, type GapCause } from '../../../../../shared/contract/analysis';
import type { RunContext } from '../../../query/context';
import { evidenceOf } from '../tallies/gapEvidence';
import { gapTarget, type FoundGap, type GpuGaps, type Ranking } from '../tallies/gaps';
import type { GpuFinding } from './rule';

// What the rules about idle gaps share.

export function gapsOfCause({ byCause }: GpuGaps, cause: GapCause): Ranking<FoundGap> {
  return byCause[gapCauses.indexOf(cause)];
}

/** The time of some gaps, with the longest as examples. Each is explained by one cause. */
export function stakeOf(
  context: RunContext,
  { totalNs, top }: Ranking<FoundGap>,
  causeOf: (gap: FoundGap) => GapCause,
): Pick<GpuFinding, 'atStakeNs' | 'examples'> {
  return {
    atStakeNs: totalNs,
    examples: () => top.map(({ ns, item }) => ({ ns, text: evidenceOf(context, item, causeOf(item)), target: gapTarget(item) })),
  };
}

export function idleFor({ totalNs, count }: Ranking<FoundGap>): string {
  return `GPU idle for ${formatDuration(totalNs)} in ${plural(count, 'gap')}`;
}
