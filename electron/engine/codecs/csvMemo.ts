import { ByteMemo, columnStretches } from './byteMemo';
import { CsvScanner } from './csvScanner';

/** Remembers what `compute` gave for the bytes of some columns. It may be asked about the same bytes again. */
export class CsvMemo {
  private readonly memo = new ByteMemo();
  private readonly stretches: Int32Array;
  private readonly compute: () => number;

  constructor(columns: number[], compute: () => number) {
    this.stretches = columnStretches(columns);
    this.compute = compute;
  }

  get({ view, starts, ends }: CsvScanner): number {
    const { memo, stretches } = this;
    memo.beginKey();
    for (let part = 0; part < stretches.length; part += 2)
      memo.addBytes(view, starts[stretches[part]], ends[stretches[part + 1]]);
    const known = memo.find();
    return Number.isNaN(known) ? memo.remember(this.compute()) : known;
  }
}
