import { ByteMemo, columnStretches } from './byteMemo';
import { SqliteRow } from './sqliteRow';

const MOST_VALUES = 1 << 16;

/** Remembers something for the values of some columns of a database's rows, by their bytes. */
export class RowMemo<Value> {
  private readonly memo: ByteMemo;
  private readonly stretches: Int32Array;
  private readonly compute: (row: SqliteRow, more: number) => Value;
  private values: Value[] = [];

  /** The column of the row's id cannot be among them. */
  constructor(columns: number[], compute: (row: SqliteRow, more: number) => Value) {
    this.memo = new ByteMemo(16);
    this.stretches = columnStretches(columns);
    this.compute = compute;
  }

  /** `more` is a whole number of 32 bits that the value depends on too. */
  get(row: SqliteRow, more = 0): Value {
    const { memo, stretches } = this;
    const { view, starts, types } = row;
    memo.beginKey();
    memo.addWord(more);
    for (let part = 0; part < stretches.length; part += 2) {
      for (let column = stretches[part]; column <= stretches[part + 1]; column++) memo.addWord(types[column]);
      memo.addBytes(view, starts[stretches[part]], starts[stretches[part + 1] + 1]);
    }
    const known = memo.find();
    if (known >= 0) return this.values[known];
    const value = this.compute(row, more);
    if (this.values.length === MOST_VALUES) {
      this.values = [];
      memo.clear();
    }
    memo.remember(this.values.push(value) - 1);
    return value;
  }
}
