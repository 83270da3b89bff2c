import { groups, max, min, sum } from 'd3-array';
import type { NameTotal } from '../../../../shared/model/events';
import type { Capture } from '../../capture/capture';

/** The kernels of the tables of statistics that have no trace beside them, added up by name, largest total first. */
export function listedTotals({ statistics }: Capture): NameTotal[] {
  const rows = statistics.flatMap(({ segment }) => segment.manifest.totals ?? []);
  return groups(rows, ({ name }) => name)
    .map(([name, same]) => ({
      name,
      calls: sum(same, ({ calls }) => calls),
      totalNs: sum(same, ({ totalNs }) => totalNs),
      minNs: min(same, ({ minNs }) => minNs) ?? null,
      maxNs: max(same, ({ maxNs }) => maxNs) ?? null,
    }))
    .toSorted((a, b) => b.totalNs - a.totalNs);
}
