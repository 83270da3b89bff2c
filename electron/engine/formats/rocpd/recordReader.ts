import { join } from 'node:path';
import { RowMemo } from '../../codecs/rowMemo';
import type { SqlValue } from '../../codecs/sqliteRow';
import { intervalOf, SplitTicks } from '../common/intervals';
import { NO_FIELDS, NO_ID, type Sink } from '../common/sink';
import { SpilledNumbers } from '../common/spilledNumbers';
import { textOf } from '../common/sqlite';
import { DispatchCounters, type CountedDispatch } from './dispatchCounters';
import { EventIndex } from './eventIndex';
import { dispatchTable, type RecordTable, type Referred } from './records';
import { TableNames } from './tableNames';

/** Whose a record is. */
export interface Owners {
  processOf(guid: SqlValue): number;
  threadOf: Referred['threadOf'];
}

interface Plan {
  track: number;
  name: number;
  fields: number;
  thread: number;
  /** Of a dispatch: the waves that its grid needs, if that is known. */
  waves: number;
}

// What is set aside of a dispatch, by its event's id, for its counters.
const TRACK = 0;
const DISPATCH = 1;
const WAVES = 2;

/** Only gfx9 has one size of wave. */
function wavesOf(set: TableNames, [agent, ...values]: SqlValue[]): number {
  const [x, y, z, ...workgroup] = values.slice(-6).map(Number);
  const groups = Math.ceil(x / workgroup[0]) * Math.ceil(y / workgroup[1]) * Math.ceil(z / workgroup[2]);
  const isGfx9 = textOf(set.lookUp('info_agent', 'name', agent)[0]).startsWith('gfx9');
  return isGfx9 ? groups * Math.ceil((workgroup[0] * workgroup[1] * workgroup[2]) / 64) : NaN;
}

/** Reads the large tables of one set, each once and from its pages. */
export class RecordReader {
  readonly events: EventIndex;
  private readonly set: TableNames;
  private readonly sink: Sink;
  private readonly owners: Owners;
  private readonly ticks: SplitTicks;
  private readonly dispatches: SpilledNumbers;

  constructor(set: TableNames, sink: Sink, owners: Owners, scratchFolder: string) {
    this.set = set;
    this.sink = sink;
    this.owners = owners;
    this.ticks = new SplitTicks(sink, 32);
    this.events = new EventIndex(set, sink, scratchFolder);
    this.dispatches = new SpilledNumbers(join(scratchFolder, 'dispatches.bin'), WAVES + 1);
  }

  readRecords(table: RecordTable): Promise<void> {
    const { sink, set, events, ticks, dispatches } = this;
    const { time, isOfCalls } = table;
    const keepsDispatches = table === dispatchTable && set.has('pmc_event') && set.hasRows('pmc_event');
    return set.scan(table.table, (columnOf) => {
      const [start, end, event] = [time ?? 'start', time ?? 'end', 'event_id'].map(columnOf);
      const dispatchId = table === dispatchTable ? columnOf('dispatch_id') : -1;
      if (start < 0 || end < 0) throw new Error(`its table ${table.table} has no times`);
      const planOf = this.plansOf(table, columnOf);
      return (row) => {
        const eventId = row.number(event);
        events.find(eventId);
        // A sample with a value is part of a series.
        if (time && events.hasValue) return;
        const plan = planOf.get(row, events.meaning);
        let from = ticks.offsetOf(row.high(start), row.high(start) > 0 ? row.low(start) : 0);
        let duration = ticks.offsetOf(row.high(end), row.high(end) > 0 ? row.low(end) : 0) - from;
        if (!(duration >= 0)) {
          const interval = intervalOf(sink, row.value(start), row.value(end));
          if (!interval) return;
          [from, duration] = interval;
        }
        const given = dispatchId < 0 ? NaN : row.number(dispatchId);
        const dispatch = Number.isNaN(given) ? NO_ID : given;
        sink.event(
          plan.track,
          plan.name,
          from,
          duration,
          events.correlation,
          plan.thread,
          dispatch,
          isOfCalls ? events.arguments : plan.fields,
        );
        if (!keepsDispatches) return;
        dispatches.seek(eventId, true);
        dispatches.values.set([plan.track, dispatch, plan.waves], dispatches.at);
      };
    });
  }

  /** To be called after the dispatches are read, and before the samples. */
  async readCounters(): Promise<void> {
    const { set, events, dispatches } = this;
    const counters = new DispatchCounters(this.sink);
    let counted: CountedDispatch | undefined;
    let lastEvent = NaN;
    await set.scan('pmc_event', (columnOf) => {
      // From schema 3.0.3 the table also holds streamed samples, which are not a dispatch's totals.
      const [event, counter, value, sample] = ['event_id', 'pmc_id', 'value', 'sample_id'].map(columnOf);
      const nameOf = new RowMemo([counter], (row) => set.lookUp('info_pmc', 'name', row.value(counter)).at(0));
      return (row) => {
        const id = row.number(event);
        if (id !== lastEvent) {
          events.markValue((lastEvent = id));
          dispatches.seek(id, false);
          const { values, at } = dispatches;
          counted =
            values[at + TRACK] >= 0
              ? { track: values[at + TRACK], dispatch: values[at + DISPATCH], waves: values[at + WAVES] }
              : undefined;
        }
        const name = counted && (sample < 0 || Number.isNaN(row.number(sample))) ? nameOf.get(row) : undefined;
        if (counted && name !== undefined) counters.add(counted, textOf(name), row.number(value) || 0);
      };
    });
    counters.finish();
  }

  close(): void {
    this.events.close();
    this.dispatches.close();
  }

  private plansOf(table: RecordTable, columnOf: (name: string) => number): RowMemo<Plan> {
    const { sink, set, events, owners } = this;
    const [guid, tid, ...columns] = ['guid', 'tid', ...table.columns.split(/\s+/)].map(columnOf);
    return new RowMemo([guid, tid, ...columns], (row, meaning) => {
      const values = columns.map((column) => row.value(column));
      const thread = owners.threadOf(row.value(tid));
      const referred = {
        process: owners.processOf(row.value(guid)),
        threadOf: owners.threadOf,
        thread,
        event: events.meanings[meaning],
        set,
      };
      const { track, name, fields } = table.read(values, referred);
      return {
        track: sink.track(track),
        name: sink.name(name),
        fields: fields ? sink.fields(fields) : NO_FIELDS,
        thread: thread ?? track.thread ?? NO_ID,
        waves: table === dispatchTable ? wavesOf(set, values) : NaN,
      };
    });
  }
}
