import { NO_FIELDS, NO_ID, type Sink } from './sink';

export interface OpenRange {
  /** `NO_ID` for a range that is not to be written, and only takes its end. */
  track: number;
  name: number;
  start: number;
  thread?: number;
  correlation?: number;
  fields?: number;
}

/** Pairs records that begin a range with those that end it. Within one key, the last begun ends first. */
export class Ranges<Range extends OpenRange = OpenRange> {
  private readonly sink: Sink;
  private readonly open = new Map<string, Range[]>();
  private strayEnds = 0;

  constructor(sink: Sink) {
    this.sink = sink;
  }

  begin(key: string, range: Range): void {
    const stack = this.open.get(key);
    if (stack) stack.push(range);
    else this.open.set(key, [range]);
  }

  end(key: string, time: number): void {
    const range = this.take(key);
    if (range) this.write(range, time - range.start);
  }

  /** Closes the last range that passes the first test that any passes, and leaves its writing to the caller. */
  take(key: string, tests: ((range: Range) => boolean)[] = [() => true]): Range | undefined {
    const stack = this.open.get(key) ?? [];
    const at = tests.map((test) => stack.findLastIndex(test)).find((index) => index >= 0);
    const range = at === undefined ? undefined : stack.splice(at, 1)[0];
    if (!stack.length) this.open.delete(key);
    if (!range) this.strayEnds++;
    return range;
  }

  /** A range that never ended is kept as an event of unknown length. */
  finish(
    cause = 'A range has only its beginning or only its end. One without an end is drawn at its start, and left out of statistics.',
  ): void {
    const unended = [...this.open.values()].flat().filter(({ track }) => track !== NO_ID);
    const fields = unended.length ? this.sink.fields({ note: 'Its end is not in the file.' }) : NO_FIELDS;
    for (const range of unended) this.write({ ...range, fields }, -1);
    const count = unended.length + this.strayEnds;
    if (count)
      this.sink.problem({
        code: 'unpaired-range',
        count,
        cause,
        remedy: 'This is usual where recording began or ended inside a range.',
      });
  }

  private write(
    { track, name, start, thread = NO_ID, correlation = NO_ID, fields = NO_FIELDS }: OpenRange,
    duration: number,
  ): void {
    if (track !== NO_ID) this.sink.event(track, name, start, duration, correlation, thread, NO_ID, fields);
  }
}
