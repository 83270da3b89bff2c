import { cutEnd } from '../../../../shared/base/text';
import type { Problem } from '../../../../shared/model/diagnostics';
import type { CsvHeader } from '../../codecs/csvHeader';
import { CsvMemo } from '../../codecs/csvMemo';
import type { CsvScanner } from '../../codecs/csvScanner';
import { parseDecimal, parseDigits, parseInteger } from '../../codecs/numbers';
import { LATEST_END_FROM_ZERO_S, timeProblems } from './rocprofTracks';
import { NO_ID, type EventSink } from './sink';

/** Times are kept as signed 64-bit numbers. */
const MOST_SECONDS = 9_223_372_035;
/** What `time` gives for a 0, which the profiler writes when it has no time. */
const UNSET = -Infinity;

const imprecise: Problem = {
  code: 'imprecise-timestamps',
  cause:
    'Times are written with an exponent or a fraction, as a spreadsheet rounds them, so positions and durations may be wrong.',
  remedy: 'Open the file as rocprofv3 wrote it, or import its time columns as text.',
};

const means: Problem = {
  code: 'mean-timestamps',
  cause: 'The times are means over the passes of a workload. Durations hold, but positions and idle time mean nothing.',
  remedy: 'For a timeline, open the workload with timestamps.csv or the files of its passes.',
};
/** A double with all its digits, which no spreadsheet has rounded. */
const WHOLE_DOUBLE = /^\s*(\d+[.,]\d+|\d[.,]\d{12,}e\+?\d+)\s*$/i;

/** Where each field is in a file; -1 if it has none. */
export type Columns<Field extends string> = Record<Field | 'start' | 'end', number>;

/** The current row's values. A value that cannot be read sets `fault`, and the row is then not to be used. */
export class Cells<Field extends string> {
  fault: Problem | undefined;
  start = 0;
  duration = 0;
  /** Set for a table that can be several passes joined. */
  canHoldMeans = false;
  readonly columns: Columns<Field>;
  private readonly row: CsvScanner;
  private readonly sink: EventSink;
  private readonly header: CsvHeader;
  /** Why the row's times are no whole numbers, if they are not. */
  private rounded?: Problem;
  /** Why the row has no times, if it has none. */
  private untimed: Problem = timeProblems.untimed;
  /** Of the time that was read last. */
  private seconds = 0;

  constructor(row: CsvScanner, columns: Columns<Field>, header: CsvHeader, sink: EventSink) {
    this.row = row;
    this.columns = columns;
    this.header = header;
    this.sink = sink;
  }

  text(field: Field): string {
    return this.row.text(this.columns[field]);
  }

  /** Something worked out from these fields alone, and remembered by their bytes. */
  memo(fields: Field[], compute: () => number): () => number {
    const memo = new CsvMemo(
      fields.map((field) => this.columns[field]),
      () => {
        const earlierFault = this.fault;
        this.fault = undefined;
        const value = compute();
        const fault = this.fault as Problem | undefined;
        this.fault = earlierFault;
        return fault ? -1 : value;
      },
    );
    return () => {
      const value = memo.get(this.row);
      // Only the number is remembered, so a fault is found afresh.
      return value < 0 ? compute() : value;
    };
  }

  /** A count or an id; `NO_ID` if the cell is empty or the column absent. */
  integer(column: number): number {
    if (column < 0) return NO_ID;
    const { view, starts, ends } = this.row;
    if (starts[column] === ends[column]) return NO_ID;
    const value = parseDigits(view, starts[column], ends[column]);
    return value >= 0
      ? value
      : Number(parseInteger(this.row.text(column), this.header.delimiter)?.value ?? this.reject(column, 'a whole number'));
  }

  optional(field: Field): number | undefined {
    const value = this.integer(this.columns[field]);
    return value === NO_ID ? undefined : value;
  }

  required(field: Field): number {
    return this.optional(field) ?? this.reject(this.columns[field], 'a whole number');
  }

  decimal(column: number, skipped = 'that value'): number {
    const value = parseDecimal(this.row.text(column), this.header.delimiter);
    return Number.isFinite(value) ? value : this.reject(column, 'a finite number with a clear decimal mark', skipped);
  }

  /** Whether a cell says that it has no value. */
  isEmpty(column: number): boolean {
    return /^(|none|n\/?a|nan)$/i.test(this.row.text(column).trim());
  }

  oneOf(field: Field, words: string[]): string {
    const word = this.text(field).trim().toUpperCase();
    if (!words.includes(word)) this.reject(this.columns[field], `one of ${words.join(', ')}`);
    return word;
  }

  /** `4` and `Agent 4` mean the same. */
  agent(field: Field): string {
    const match = /^(agent|gpu|cpu|unk)?\s*(\d{1,20})(?:\.0+)?$/i.exec(this.text(field).trim());
    if (!match) this.reject(this.columns[field], 'an agent such as "Agent 4"');
    const type = match?.[1]?.toUpperCase() ?? 'AGENT';
    return `${type === 'AGENT' ? 'Agent' : type} ${match?.[2]}`;
  }

  /** Sets `start` and `duration`, to NaN if the row has no times. */
  readInterval(): void {
    const { start: startColumn, end: endColumn } = this.columns;
    this.rounded = undefined;
    const start = startColumn < 0 ? UNSET : this.time(startColumn);
    const end = endColumn < 0 ? UNSET : this.time(endColumn);
    if (start === UNSET && (end === UNSET || (!Number.isNaN(end) && this.seconds >= LATEST_END_FROM_ZERO_S))) {
      this.untimed = end === UNSET ? timeProblems.untimed : timeProblems.unstarted;
      this.start = this.duration = NaN;
      return;
    }
    this.start = start === UNSET ? this.sink.offset(0, 0) : start;
    this.duration = end === UNSET ? -1 : end - this.start;
    if (Number.isNaN(this.duration) || Number.isNaN(this.start)) this.fault ??= timeProblems.tooFar;
    // The end time is often the last field, and cutting it short makes it smaller.
    else if (this.duration < 0 && this.row.unterminated) this.fault ??= timeProblems.reversed;
  }

  /** A time that the row can do without; NaN if it has none. */
  optionalTime(column: number): number {
    const { fault, rounded } = this;
    const time = column < 0 ? UNSET : this.time(column);
    this.fault = fault;
    this.rounded = rounded;
    return time === UNSET ? NaN : time;
  }

  /** Tells the sink what is odd about the interval of a row that is used. */
  noteOddInterval(): void {
    if (this.duration >= 0 && !this.rounded) return;
    const { line } = this.row;
    if (this.rounded) this.sink.problem({ ...this.rounded, line });
    if (Number.isNaN(this.start)) this.sink.problem({ ...this.untimed, line });
    else if (this.duration < 0) this.sink.problem({ ...timeProblems.reversed, line });
  }

  /** Read as seconds and nanoseconds, since the whole passes 2^53 after 104 days of uptime. */
  private time(column: number): number {
    const { view, starts, ends } = this.row;
    const split = Math.max(starts[column], ends[column] - 9);
    let seconds = parseDigits(view, starts[column], split);
    let nanos = parseDigits(view, split, ends[column]);
    if (seconds < 0 || nanos < 0 || split === ends[column]) {
      const parsed = parseInteger(this.row.text(column), this.header.delimiter);
      if (!parsed) return this.reject(column, 'a time in nanoseconds');
      if (!parsed.exact && this.rounded !== imprecise)
        this.rounded = this.canHoldMeans && WHOLE_DOUBLE.test(this.row.text(column)) ? means : imprecise;
      seconds = Number(parsed.value / 1_000_000_000n);
      nanos = Number(parsed.value % 1_000_000_000n);
    }
    if (seconds > MOST_SECONDS) return this.reject(column, 'a time below 2^63 ns');
    this.seconds = seconds;
    return seconds || nanos ? this.sink.offset(seconds, nanos) : UNSET;
  }

  /** The value itself is not quoted back, since stray text in a capture can be a secret. */
  private reject(column: number, expected: string, skipped = 'the row'): number {
    const cause = `${cutEnd(this.header.titles[column], 80)} (column ${column + 1}) is not ${expected}, so ${skipped} was skipped.`;
    this.fault ??= { code: 'bad-row', cause, remedy: 'Correct or delete that line, or open the file as rocprofv3 wrote it.' };
    return NaN;
  }
}
