import type Database from 'libsql';
import type { Problem } from '../../../../shared/model/diagnostics';
import { NO_FIELDS, NO_ID, type Sink } from '../reader';
import { timeProblems } from '../rocprofTracks';
import { rowsOf, type SqlValue } from './database';
import { dispatchTrack, numberOf, textOf, type RecordTable } from './records';

const ROWS_BETWEEN_DRAINS = 4096;

const properties = ['cu_count', 'num_xcc', 'max_engine_clk_fcompute', 'max_waves_per_cu'].map(
  (name) => `CASE WHEN json_valid(extdata) THEN json_extract(extdata, '$.${name}') END`,
);

const skipped: Problem = {
  code: 'records-skipped',
  cause:
    'The database holds sampled series, graph launches or HIP event records, which Tracelane does not show. Their kernels and calls are shown.',
  remedy: 'Use "rocpd convert" to see them.',
};

/** Reads one set of rocpd tables: those whose names end in the same id. The process's command and environment are never selected. */
export class TableSet {
  private readonly database: Database.Database;
  private readonly suffix: string;
  private readonly tables: string[];
  private readonly sink: Sink;
  private readonly processes = new Map<SqlValue, number>();

  constructor(database: Database.Database, suffix: string, tables: string[], sink: Sink) {
    this.database = database;
    this.suffix = suffix;
    this.tables = tables;
    this.sink = sink;
  }

  rows(sql: string): Iterable<SqlValue[]> {
    const realName = (_: string, table: string): string => {
      if (!this.has(table)) throw new Error(`it has no table rocpd_${table}`);
      return `"rocpd_${table}${this.suffix}"`;
    };
    return rowsOf(this.database, sql.replace(/\{(\w+)\}/g, realName));
  }

  readDescriptions(): void {
    for (const [guid, pid, host] of this.rows(
      'SELECT p.guid, p.pid, n.hostname FROM {info_process} p LEFT JOIN {info_node} n ON n.id = p.nid AND n.guid = p.guid',
    )) {
      this.processes.set(
        guid,
        this.sink.process({ guid: textOf(guid).toLowerCase(), pid: numberOf(pid), host: textOf(host) || undefined }),
      );
    }
    for (const [guid, id, logicalId, type, name, product, ...figures] of this.rows(
      `SELECT guid, id, logical_index, type, name, product_name, ${properties.join()} FROM {info_agent}`,
    )) {
      const [cus, xcds, clockMhz, wavesPerCu] = figures.map((figure) => numberOf(figure) || undefined);
      this.sink.agent({
        hardware: { cus, xcds, clockMhz, wavesPerCu },
        process: this.process(guid),
        nodeId: Number(id),
        logicalId: Number(logicalId ?? id),
        type: textOf(type),
        name: textOf(name),
        product: textOf(product),
      });
    }
  }

  async readEvents(table: RecordTable, mostRows: number, progress: (rows: number) => void): Promise<void> {
    const { sink } = this;
    // The CSV's Correlation_Id is the event's stack_id. Its correlation_id is an external one.
    const sql = `SELECT r.guid, e.stack_id, ${table.dispatch ?? 'NULL'}, ${table.timing ?? 'r.start, r."end", r.tid'}, ${table.columns}
      FROM {${table.table}} r LEFT JOIN {event} e ON e.id = r.event_id AND e.guid = r.guid ${table.joins} LIMIT ${mostRows}`;
    let count = 0;
    for (const [guid, correlation, dispatch, startTicks, endTicks, thread, ...values] of this.rows(sql)) {
      if (++count % ROWS_BETWEEN_DRAINS === 0) {
        progress(ROWS_BETWEEN_DRAINS);
        await sink.drain();
      }
      const event = table.read(values, this.process(guid), numberOf(thread));
      if (!event) {
        sink.report(skipped);
        continue;
      }
      const interval = this.interval(startTicks, endTicks);
      if (!interval) continue;
      const fields = event.fields ? sink.fields(event.fields) : NO_FIELDS;
      const ids = [correlation, thread, dispatch].map((id) => numberOf(id) ?? NO_ID);
      sink.event(sink.track(event.track), sink.name(event.name), interval[0], interval[1], ids[0], ids[1], ids[2], fields);
    }
  }

  async readCounters(): Promise<void> {
    // From schema 3.0.4 the table also holds streamed samples, which are not a dispatch's totals.
    const streamed = [...this.rows('PRAGMA table_info({pmc_event})')].some((column) => column[1] === 'sample_id');
    const sql = `SELECT k.guid, k.dispatch_id, p.name, v.total, k.agent_id, k.queue_id, k.stream_id FROM {kernel_dispatch} k
      JOIN (
        SELECT guid, event_id, pmc_id, total(value) AS total FROM {pmc_event} ${streamed ? 'WHERE sample_id IS NULL' : ''} GROUP BY event_id, guid, pmc_id
      ) v ON v.event_id = k.event_id AND v.guid = k.guid
      JOIN {info_pmc} p ON p.id = v.pmc_id AND p.guid = v.guid`;
    let count = 0;
    for (const [guid, dispatch, name, total, ...place] of this.rows(sql)) {
      this.sink.counter(this.sink.track(dispatchTrack(this.process(guid), place)), Number(dispatch), textOf(name), Number(total));
      if (++count % ROWS_BETWEEN_DRAINS === 0) await this.sink.drain();
    }
  }

  /** Later 3.x schemas add tables of events, which must not go missing without a word. */
  reportUnread(): void {
    for (const table of ['graph_launch', 'hip_event'].filter((name) => this.has(name))) {
      const count = Number([...this.rows(`SELECT count(*) FROM {${table}}`)][0][0]);
      if (count) this.sink.report({ ...skipped, count });
    }
  }

  private has(table: string): boolean {
    return this.tables.includes(`rocpd_${table}${this.suffix}`);
  }

  private process(guid: SqlValue): number {
    return this.processes.get(guid) ?? this.sink.process({ guid: textOf(guid).toLowerCase() });
  }

  private interval(start: SqlValue, end: SqlValue): [start: number, duration: number] | undefined {
    const { sink } = this;
    if (typeof start !== 'bigint' || typeof end !== 'bigint' || start < 0n || end < 0n) {
      sink.report({
        code: 'bad-row',
        cause: 'A record’s time is not a whole number of nanoseconds, so it was skipped.',
        remedy: 'Open the database as rocprofv3 wrote it.',
      });
      return undefined;
    }
    if (!start && !end) {
      sink.report(timeProblems.untimed);
      return [NaN, NaN];
    }
    const offsetOf = (ticks: bigint): number => sink.offset(Number(ticks / 1_000_000_000n), Number(ticks % 1_000_000_000n));
    // A start of 0 must not become the base that every other time is counted from.
    if (!start) offsetOf(end);
    const offset = offsetOf(start);
    if (Number.isNaN(offset)) {
      sink.report(timeProblems.tooFar);
      return undefined;
    }
    if (end < start) sink.report(timeProblems.reversed);
    return [offset, Number(end - start)];
  }
}
