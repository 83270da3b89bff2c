import { minIndex } from 'd3-array';
import type { Shard } from '../../../shared/contract/capture';
import type { SourceFile } from '../formats/common/sourceFile';

/** Reading any file costs about as much as reading this many bytes of one. */
const FILE_COST_BYTES = 1 << 20;

/** Every task works out the same division by itself: the largest file first, each to the shard that has the least so far. */
export function shareOf(files: SourceFile[], { index, count }: Shard): SourceFile[] {
  const loads = new Float64Array(Math.min(count, files.length));
  // By code units, which no node's locale changes.
  const inOrder = files.toSorted((a, b) => b.size - a.size || (a.path < b.path ? -1 : 1));
  return inOrder.filter(({ size }) => {
    const lightest = minIndex(loads);
    loads[lightest] += size + FILE_COST_BYTES;
    return lightest === index;
  });
}
