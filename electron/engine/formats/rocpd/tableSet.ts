import { cutEnd } from '../../../../shared/base/text';
import { CORES_SECTION } from '../../../../shared/model/events';
import { intervalOf, offsetOfTicks, Remembered } from '../common/intervals';
import { tellRecording } from '../common/recordingFacts';
import { NO_FIELDS, NO_ID, type Sink } from '../common/sink';
import { numberOf, textOf, type SqlValue, type Tables } from '../common/sqlite';
import { DispatchCounters } from './dispatchCounters';
import { agentOf, dispatchTrack, recordTables, type RecordTable } from './records';

const properties = ['cu_count', 'num_xcc', 'max_engine_clk_fcompute', 'max_waves_per_cu', 'device_id'].map(
  (name) => `CASE WHEN json_valid(extdata) THEN json_extract(extdata, '$.${name}') END`,
);

/** They are read, or describe records that are, but hold no events. So do all whose names begin with `info_`. */
const SUPPORTING_TABLES = ['metadata', 'string', 'track', 'event', 'arg', 'pmc_event', 'call_stack', 'line_info'];

/** Reads one set of rocpd tables: those whose names end in the same id. The process's environment is never selected. */
export class TableSet {
  private readonly tables: Tables;
  private readonly suffix: string;
  private readonly sink: Sink;
  private readonly processes = new Map<SqlValue, number>();
  /** Records name a thread by its row. Only rocprofv3 gives that row the thread's own id. */
  private readonly threads = new Map<SqlValue, number | undefined>();

  constructor(tables: Tables, suffix: string, sink: Sink) {
    this.tables = tables;
    this.suffix = suffix;
    this.sink = sink;
  }

  has(table: string): boolean {
    return this.tables.has(`rocpd_${table}${this.suffix}`);
  }

  readDescriptions(): void {
    const [[command] = [], [release] = []] = [
      ['info_process', 'command'],
      ['info_node', 'release'],
    ].map(([table, column]) =>
      this.tables.columns(`rocpd_${table}${this.suffix}`).includes(column)
        ? [...this.rows(`SELECT "${column}" FROM {${table}} LIMIT 1`)][0]
        : [],
    );
    tellRecording(this.sink, textOf(command ?? null), [['Linux', textOf(release ?? null)]]);
    for (const [guid, pid, host] of this.rows(
      'SELECT p.guid, p.pid, n.hostname FROM {info_process} p LEFT JOIN {info_node} n ON n.id = p.nid AND n.guid = p.guid',
    )) {
      this.processes.set(
        guid,
        this.sink.process({ guid: textOf(guid).toLowerCase(), pid: numberOf(pid), host: textOf(host) || undefined }),
      );
    }
    if (this.has('info_thread'))
      for (const [row, id] of this.rows('SELECT id, tid FROM {info_thread}')) this.threads.set(row, numberOf(id));
    for (const [guid, id, logicalId, type, name, product, ...figures] of this.rows(
      `SELECT guid, id, logical_index, type, name, product_name, ${properties.join()} FROM {info_agent}`,
    )) {
      const [cus, xcds, clockMhz, wavesPerCu, deviceId] = figures.map((figure) => numberOf(figure) || undefined);
      this.sink.about.agent({
        hardware: { cus, xcds, clockMhz, wavesPerCu, deviceId },
        process: this.process(guid),
        nodeId: Number(id),
        logicalId: Number(logicalId ?? id),
        type: textOf(type),
        name: textOf(name),
        product: textOf(product),
      });
    }
  }

  readEvents(table: RecordTable): Promise<void> {
    const { sink } = this;
    // The CSV's Correlation_Id is the event's stack_id. Its correlation_id is an external one.
    const sql = `SELECT r.guid, e.stack_id, ${table.dispatch ?? 'NULL'}, ${table.timing ?? 'r.start, r."end", r.tid'}, ${table.columns}
      FROM {${table.table}} r LEFT JOIN {event} e ON e.id = r.event_id AND e.guid = r.guid ${table.joins} WHERE ${table.where ?? 'true'}`;
    return this.tables.each(this.named(sql), ([guid, correlation, dispatch, startTicks, endTicks, threadRow, ...values]) => {
      const thread = this.threads.get(threadRow) ?? numberOf(threadRow);
      const event = table.read(values, this.process(guid), thread);
      const interval = intervalOf(sink, startTicks, endTicks);
      if (!interval) return;
      const fields = event.fields ? sink.fields(event.fields) : NO_FIELDS;
      const ids = [numberOf(correlation), thread, numberOf(dispatch)].map((id) => id ?? NO_ID);
      sink.event(sink.track(event.track), sink.name(event.name), interval[0], interval[1], ids[0], ids[1], ids[2], fields);
    });
  }

  async readCounters(): Promise<void> {
    const { sink } = this;
    const counters = new DispatchCounters(sink);
    const groups = ['x', 'y', 'z'].map(
      (axis) => `((k.grid_size_${axis} + k.workgroup_size_${axis} - 1) / k.workgroup_size_${axis})`,
    );
    // Only gfx9 has one size of wave.
    const waves = `CASE WHEN a.name LIKE 'gfx9%' THEN ${groups.join(' * ')} * ((k.workgroup_size_x * k.workgroup_size_y * k.workgroup_size_z + 63) / 64) END`;
    const sql = `SELECT k.guid, k.dispatch_id, p.name, v.value, ${waves}, k.agent_id, k.queue_id, k.stream_id FROM {pmc_event} v
      JOIN {kernel_dispatch} k ON k.event_id = v.event_id AND k.guid = v.guid JOIN {info_pmc} p ON p.id = v.pmc_id AND p.guid = v.guid
      LEFT JOIN {info_agent} a ON a.id = k.agent_id AND a.guid = k.guid ${this.isStreamed() ? 'WHERE v.sample_id IS NULL' : ''} ORDER BY v.guid, v.event_id, v.id`;
    await this.tables.each(this.named(sql), ([guid, dispatch, name, value, needed, ...place]) => {
      const track = sink.track(dispatchTrack(this.process(guid), place));
      counters.add({ track, dispatch: Number(dispatch), waves: numberOf(needed) ?? NaN }, textOf(name), Number(value));
    });
    counters.finish();
  }

  /** Values sampled over time, such as a GPU's power or its streamed counters, summed over their hardware instances. */
  async readSeries(): Promise<void> {
    const { sink } = this;
    const curves = new Remembered<string>();
    const links = this.isStreamed()
      ? ['s.id = v.sample_id', 's.event_id = v.event_id AND v.sample_id IS NULL']
      : ['s.event_id = v.event_id'];
    const unit = this.tables.columns(`rocpd_info_pmc${this.suffix}`).includes('units') ? 'p.units' : 'NULL';
    for (const link of links) {
      const sql = `SELECT s.guid, p.name, ${unit}, n.string, a.id, s.timestamp, total(v.value) FROM {pmc_event} v JOIN {sample} s ON ${link} AND s.guid = v.guid
        JOIN {info_pmc} p ON p.id = v.pmc_id AND p.guid = v.guid LEFT JOIN {info_agent} a ON a.id = p.agent_id AND a.guid = p.guid AND a.type = 'GPU'
        LEFT JOIN {track} t ON t.id = s.track_id AND t.guid = s.guid LEFT JOIN {string} n ON n.id = t.name_id AND n.guid = t.guid
        GROUP BY s.guid, s.track_id, v.pmc_id, s.timestamp`;
      await this.tables.each(this.named(sql), ([guid, counter, units, track, agent, time, value]) => {
        const name = !track || track === counter ? textOf(counter) : `${textOf(counter)} · ${textOf(track)}`;
        const curve = curves.get(`${guid} ${agent} ${name}`, () =>
          sink.curves.series({
            process: this.process(guid),
            agent: agent === null ? undefined : agentOf(agent),
            section: agent === null && /^cpu.*\d|core/i.test(name) ? CORES_SECTION : 'Counters',
            name,
            unit: textOf(units) || undefined,
          }),
        );
        sink.curves.sample(curve, offsetOfTicks(sink, time) ?? NaN, Number(value));
      });
    }
  }

  /** Names each table that has records, and that nothing here reads. */
  reportUnread(): void {
    const { tables, suffix } = this;
    const known = [...SUPPORTING_TABLES, ...recordTables.map(({ table }) => table)];
    for (const name of tables.names.filter((one) => one.startsWith('rocpd_') && one.endsWith(suffix))) {
      const table = name.slice('rocpd_'.length, name.length - suffix.length);
      if (table.startsWith('info_') || known.includes(table) || !/^\w+$/.test(table)) continue;
      const count = Number([...tables.rows(`SELECT count(*) FROM {${name}}`)][0][0]);
      const cause = `The records of the table rocpd_${cutEnd(table, 60)} are not shown.`;
      if (count) this.sink.problem({ code: 'records-skipped', count, cause, remedy: 'An SQLite client can query them.' });
    }
  }

  /** From schema 3.0.3 the counter values also hold streamed samples, which are not a dispatch's totals. */
  private isStreamed(): boolean {
    return this.tables.columns(`rocpd_pmc_event${this.suffix}`).includes('sample_id');
  }

  private named(sql: string): string {
    return sql.replace(/\{(\w+)\}/g, `{rocpd_$1${this.suffix}}`);
  }

  private rows(sql: string): Iterable<SqlValue[]> {
    return this.tables.rows(this.named(sql));
  }

  private process(guid: SqlValue): number {
    return this.processes.get(guid) ?? this.sink.process({ guid: textOf(guid).toLowerCase() });
  }
}
