import type { TimeRange } from '../../../../shared/base/axis';
import type { NameStats } from '../../../../shared/contract/kernels';
import type { EventKind } from '../../../../shared/model/events';
import type { Context } from '../../query/context';
import { LaneScan } from '../../store/laneScan';
import type { Lengths } from './lengths';
import { quantilesOf, SHARES } from './quantiles';

/** `spreadNs` is the interquartile range. */
export type Aggregate = Omit<NameStats, 'label'> & { spreadNs: number };

const CALLS = 0;
const TOTAL = 1;
const MIN = 2;
const MAX = 3;
const FIGURES = 4;
/** The lengths that are held at once to find quantiles. More take another reading. */
const MOST_HELD = 24 << 20;

/** Statistics by group, as columns. Quantiles take a second reading, so they are found only for the groups that are asked for. */
export class Totals {
  /** Those that have events. */
  groups = new Int32Array();
  allNs = 0;
  readonly lengths: Lengths;
  private readonly kind: EventKind;
  private readonly range: TimeRange | undefined;
  private figures = new Float64Array();
  private quantiles = new Float64Array();

  private constructor(lengths: Lengths, kind: EventKind, range: TimeRange | undefined) {
    this.lengths = lengths;
    this.kind = kind;
    this.range = range;
  }

  static async of(context: Context, lengths: Lengths, kind: EventKind, range?: TimeRange): Promise<Totals> {
    const totals = new Totals(lengths, kind, range);
    await lengths.read(context, range, (groups, values, count) => totals.add(groups, values, count));
    const { figures } = totals;
    const groups = new Int32Array(totals.figures.length / FIGURES);
    let count = 0;
    for (let group = 0; group < groups.length; group++) {
      if (figures[group * FIGURES + CALLS]) groups[count++] = group;
      totals.allNs += figures[group * FIGURES + TOTAL];
    }
    totals.groups = groups.subarray(0, count);
    totals.quantiles = new Float64Array(groups.length * SHARES.length).fill(NaN);
    return totals;
  }

  /** A quantile is NaN until `findQuantiles` has had its group. */
  value(group: number, column: Exclude<keyof NameStats, 'kind' | 'name' | 'label' | 'demangled' | 'grid'>): number {
    const { figures, quantiles } = this;
    const at = group * FIGURES;
    if (column === 'totalNs') return figures[at + TOTAL];
    if (column === 'share') return this.allNs && figures[at + TOTAL] / this.allNs;
    if (column === 'meanNs') return figures[at + TOTAL] / figures[at + CALLS];
    if (column === 'medianNs' || column === 'p95Ns') return quantiles[group * SHARES.length + (column === 'medianNs' ? 1 : 3)];
    return figures[at + (column === 'calls' ? CALLS : column === 'minNs' ? MIN : MAX)];
  }

  row(group: number): Aggregate {
    const { kind, lengths, figures, quantiles } = this;
    const at = group * FIGURES;
    const first = group * SHARES.length;
    return {
      kind,
      name: lengths.names[group],
      grid: lengths.grids[group] ?? '',
      calls: figures[at + CALLS],
      totalNs: figures[at + TOTAL],
      share: this.value(group, 'share'),
      meanNs: this.value(group, 'meanNs'),
      minNs: figures[at + MIN],
      maxNs: figures[at + MAX],
      medianNs: quantiles[first + 1],
      p95Ns: quantiles[first + 3],
      spreadNs: quantiles[first + 2] - quantiles[first],
    };
  }

  async findQuantiles(context: Context, groups: Iterable<number>): Promise<void> {
    let wanted: number[] = [];
    let held = 0;
    for (const group of groups) {
      if (!Number.isNaN(this.value(group, 'medianNs'))) continue;
      const calls = this.value(group, 'calls');
      if (held && held + calls > MOST_HELD) {
        await this.readQuantiles(context, wanted, held);
        wanted = [];
        held = 0;
      }
      wanted.push(group);
      held += calls;
    }
    if (held) await this.readQuantiles(context, wanted, held);
  }

  private add(groups: Int32Array, lengths: Float64Array, count: number): void {
    if (this.figures.length < this.lengths.names.length * FIGURES) {
      const larger = new Float64Array(Math.max(2 * this.figures.length, this.lengths.names.length * FIGURES));
      larger.set(this.figures);
      this.figures = larger;
    }
    const { figures } = this;
    for (let index = 0; index < count; index++) {
      const at = groups[index] * FIGURES;
      const length = lengths[index];
      if (figures[at + CALLS]++ === 0 || length < figures[at + MIN]) figures[at + MIN] = length;
      if (length > figures[at + MAX]) figures[at + MAX] = length;
      figures[at + TOTAL] += length;
    }
  }

  private async readQuantiles(context: Context, wanted: number[], held: number): Promise<void> {
    const values = new Float64Array(held);
    const next = new Int32Array(this.figures.length / FIGURES).fill(-1);
    let first = 0;
    for (const group of wanted) {
      next[group] = first;
      first += this.value(group, 'calls');
    }
    await this.lengths.read(context, this.range, (groups, lengths, count) => gather(groups, lengths, count, next, values));
    const scan = new LaneScan(context.signal);
    for (const group of wanted) {
      this.quantiles.set(quantilesOf(values, next[group] - this.value(group, 'calls'), next[group]), group * SHARES.length);
      if (scan.isDue) await scan.rest();
    }
  }
}

function gather(groups: Int32Array, lengths: Float64Array, count: number, next: Int32Array, values: Float64Array): void {
  for (let index = 0; index < count; index++) if (next[groups[index]] >= 0) values[next[groups[index]]++] = lengths[index];
}
