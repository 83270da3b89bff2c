import { sum } from 'd3-array';
import { causeTitles, type Analysis, type SplitPart } from '../../../../shared/contract/analysis';
import { formatShare, listed } from '../../../../shared/model/text';
import { formatDuration } from '../../../../shared/time/format';

const NOTABLE_SHARE = 0.05;

/** The analysis in two or three sentences. */
export function headlineOf({ gpus, causes, families }: Pick<Analysis, 'gpus' | 'causes' | 'families'>): string {
  const spanNs = sum(gpus, (gpu) => gpu.spanNs);
  if (!spanNs) return 'No GPU works in this range. Time before a GPU’s first event, or after its last, does not count as idle.';
  const share = (part: SplitPart): number => sum(gpus, (gpu) => gpu[part]) / spanNs;
  const rest = (
    [
      ['exposedCommNs', 'only communicating'],
      ['exposedCopyNs', 'only copying'],
      ['idleNs', 'idle'],
    ] as const
  ).flatMap(([part, words]) => (share(part) >= NOTABLE_SHARE ? [`${words} for ${formatShare(share(part))}`] : []));
  const subject =
    gpus.length > 1
      ? `Over ${formatDuration(spanNs / gpus.length)} on average, the ${gpus.length} GPUs are`
      : `Over ${formatDuration(spanNs)}, the GPU is`;
  const sentences = [`${subject} ${listed([`computing for ${formatShare(share('computeNs'))}`, ...rest])}.`];
  const [cause] = causes;
  if (share('idleNs') >= NOTABLE_SHARE) {
    const part = formatShare(cause.totalNs / sum(causes, ({ totalNs }) => totalNs));
    sentences.push(
      cause.cause === 'unknown'
        ? `The capture cannot explain ${part} of the idle time.`
        : `The main cause of idling (${part}): ${causeTitles[cause.cause]}.`,
    );
  }
  const [top, kernelNs] = [families.at(0), sum(families, ({ totalNs }) => totalNs)];
  if (top && kernelNs) {
    const part = formatShare(top.totalNs / kernelNs);
    sentences.push(
      `${top.family === 'other' ? `Kernels of no known family take ${part} of kernel time` : `Of kernel time, ${part} is ${top.family}`}, led by ${top.topKernel}.`,
    );
  }
  return sentences.join(' ');
}
