import { sum } from 'd3-array';
import { formatShare, listed } from '../../../../shared/base/text';
import { formatDuration } from '../../../../shared/base/timeText';
import { causeTitles, type Analysis, type SplitPart } from '../../../../shared/contract/analysis';

const NOTABLE_SHARE = 0.05;

function describeIdling(causes: Analysis['causes'], hasHoles: boolean): string {
  const [{ cause, totalNs }] = causes;
  const part = formatShare(totalNs / sum(causes, (one) => one.totalNs));
  if (cause !== 'unknown') return `The main cause of idling (${part}): ${causeTitles[cause]}.`;
  return causes.length > 1
    ? `The capture cannot explain ${part} of the idle time.`
    : hasHoles
      ? 'The recording is incomplete there, and cannot say why.'
      : 'The capture lacks the launches that would say why.';
}

function describeKernels({ families, kernels }: Pick<Analysis, 'families' | 'kernels'>): string[] {
  const kernelNs = sum(families, ({ totalNs }) => totalNs);
  if (!kernelNs) return [];
  const [{ family, totalNs }] = families;
  const [top] = kernels;
  const ofFamily = family === 'other' ? '' : `${formatShare(totalNs / kernelNs)} is ${family}, and `;
  return [`Of kernel time, ${ofFamily}${top.label} alone takes ${formatShare(top.totalNs / kernelNs)}.`];
}

/** For a run whose times are means over passes. */
export function headlineOfDurations(work: Pick<Analysis, 'families' | 'kernels'>): string {
  const kernelTime = formatDuration(sum(work.families, ({ totalNs }) => totalNs));
  const first = `The kernels take ${kernelTime}. Their times are means over passes, which do not say when the GPU was busy.`;
  return [first, ...describeKernels(work)].join(' ');
}

/** The analysis in two or three sentences. */
export function headlineOf(
  { gpus, causes, families, kernels }: Pick<Analysis, 'gpus' | 'causes' | 'families' | 'kernels'>,
  { isSerialised, hasHoles }: { isSerialised: boolean; hasHoles: boolean },
): string {
  const spanNs = sum(gpus, (gpu) => gpu.spanNs);
  if (!spanNs) return 'No GPU works in this range. Time before a GPU’s first event, or after its last, does not count as idle.';
  const share = (part: SplitPart): number => sum(gpus, (gpu) => gpu[part]) / spanNs;
  const rest = (
    [
      ['exposedCommNs', 'only communicating'],
      ['exposedCopyNs', 'only copying'],
      ['idleNs', 'idle'],
      ['pausedNs', 'not recorded'],
    ] as const
  ).flatMap(([part, words]) => (share(part) >= NOTABLE_SHARE ? [`${words} for ${formatShare(share(part))}`] : []));
  const subject =
    gpus.length > 1
      ? `Over ${formatDuration(spanNs / gpus.length)} on average, the ${gpus.length} GPUs are`
      : `Over ${formatDuration(spanNs)}, the GPU is`;
  const sentences = [`${subject} ${listed([`computing for ${formatShare(share('computeNs'))}`, ...rest])}.`];
  if (share('computeNs') >= 1 - NOTABLE_SHARE) sentences.push('Only faster or fewer kernels can shorten this.');
  else if (share('idleNs') >= NOTABLE_SHARE)
    sentences.push(isSerialised ? 'Collecting counters adds idle time of its own.' : describeIdling(causes, hasHoles));
  return [...sentences, ...describeKernels({ families, kernels })].join(' ');
}
