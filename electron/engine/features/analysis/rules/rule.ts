import type { Example, Finding, GpuTime } from '../../../../../shared/contract/analysis';
import type { RunContext } from '../../../query/context';
import type { GpuGaps } from '../tallies/gaps';
import type { LaunchShape } from '../tallies/launchShapes';

/** What a rule may look at, for one GPU. */
export interface GpuEvidence {
  context: RunContext;
  time: GpuTime;
  gaps: GpuGaps;
  shapes: LaunchShape[];
}

/** What a rule finds on one GPU. Examples take some seeking, so they are made only for a finding that is shown. */
export interface GpuFinding extends Omit<Finding, 'rule' | 'agent' | 'examples'> {
  examples(): Example[];
}

export interface Rule {
  /** Programs read it in the JSON of `analyze`. */
  id: string;
  /** A rule about idling counts only time in which the GPU computes nothing, and is not asked where that time is the profiler's. */
  about: 'idling' | 'kernels';
  find(gpu: GpuEvidence): GpuFinding | undefined;
}
