/** Rows of numbers, held as columns. */
export class Batch<Column extends string> {
  length = 0;
  columns: Record<Column, Float64Array>;
  private capacity = 1024;

  constructor(names: readonly Column[]) {
    this.columns = Object.fromEntries(names.map((name) => [name, new Float64Array(this.capacity)])) as Record<
      Column,
      Float64Array
    >;
  }

  /** Makes room for a row and returns its index. Read `columns` afterwards, since growing replaces them. */
  addRow(): number {
    if (this.length === this.capacity) {
      this.capacity *= 2;
      for (const name of Object.keys(this.columns) as Column[]) {
        const larger = new Float64Array(this.capacity);
        larger.set(this.columns[name]);
        this.columns[name] = larger;
      }
    }
    return this.length++;
  }
}

export const eventColumns = ['track', 'name', 'start', 'duration', 'correlation', 'thread', 'dispatch', 'fields'] as const;
export type EventBatch = Batch<(typeof eventColumns)[number]>;

export const counterColumns = ['track', 'dispatch', 'name', 'value'] as const;
export type CounterBatch = Batch<(typeof counterColumns)[number]>;
