import type { JsonHoles, Repeats } from '../../codecs/jsonTemplates';
import { objectOf } from '../common/json';
import { NO_ID, type Sink } from '../common/sink';
import { JsonProcess, type Described } from './process';

// The records that differ from an earlier one only in these values are not parsed again.

const START = 0;
const END = 2;
const CORRELATION = 4;
const DISPATCH = 6;
/** Later times do not fit 63 bits. */
const MOST_SECONDS = 9e9;

export class RecordRepeats implements Repeats<Described> {
  readonly holes: JsonHoles = {
    start_timestamp: { ticks: START },
    end_timestamp: { ticks: END },
    correlation_id: { object: { internal: { decimal: CORRELATION }, external: 'ignored', ancestor: 'ignored' } },
    dispatch_info: { object: { dispatch_id: { decimal: DISPATCH } } },
  };
  private readonly sink: Sink;
  private readonly process: JsonProcess;
  private readonly table: string;

  constructor(sink: Sink, process: JsonProcess, table: string) {
    this.sink = sink;
    this.process = process;
    this.table = table;
  }

  plan(value: unknown): Described | undefined {
    const record = objectOf(value);
    return record.start_timestamp === undefined ? undefined : this.process.common(this.table, record);
  }

  take({ track, name, thread, fields }: Described, numbers: Float64Array, at: number): boolean {
    const { sink } = this;
    const from = numbers[at + START];
    const to = numbers[at + END];
    if (!(from > 0 && to >= from && to < MOST_SECONDS) || numbers[at + CORRELATION + 1] || numbers[at + DISPATCH + 1])
      return false;
    const end = sink.offset(to, numbers[at + END + 1]);
    const start = sink.offset(from, numbers[at + START + 1]);
    if (!(end >= start)) return false;

    const correlation = numbers[at + CORRELATION];
    const dispatch = this.table === 'kernel_dispatch' ? numbers[at + DISPATCH] : NaN;
    sink.event(track, name, start, end - start, idOr(correlation), thread, idOr(dispatch), fields);
    return true;
  }
}

const idOr = (id: number): number => (Number.isNaN(id) ? NO_ID : id);
