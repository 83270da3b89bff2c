import { cutEnd } from '../../../../shared/base/text';
import { CORES_SECTION } from '../../../../shared/model/events';
import type { SqlValue } from '../../codecs/sqliteRow';
import { offsetOfTicks, Remembered } from '../common/intervals';
import { tellRecording } from '../common/recordingFacts';
import type { Sink } from '../common/sink';
import { numberOf, textOf } from '../common/sqlite';
import type { Owners } from './recordReader';
import { agentOf, recordTables } from './records';
import { TableNames } from './tableNames';

const properties = ['cu_count', 'num_xcc', 'max_engine_clk_fcompute', 'max_waves_per_cu', 'device_id'].map(
  (name) => `CASE WHEN json_valid(extdata) THEN json_extract(extdata, '$.${name}') END`,
);

/** They are read, or describe records that are, but hold no events. So do all whose names begin with `info_`. */
const SUPPORTING_TABLES = ['metadata', 'string', 'track', 'event', 'arg', 'pmc_event', 'call_stack', 'line_info'];

/** Reads what a set of rocpd tables says beside its events. The process's environment is never selected. */
export class TableSet implements Owners {
  private readonly set: TableNames;
  private readonly sink: Sink;
  private readonly processes = new Map<SqlValue, number>();
  /** Records name a thread by its row. Only rocprofv3 gives that row the thread's own id. */
  private readonly threads = new Map<SqlValue, number | undefined>();

  constructor(set: TableNames, sink: Sink) {
    this.set = set;
    this.sink = sink;
  }

  readDescriptions(): void {
    const [[command] = [], [release] = []] = [
      ['info_process', 'command'],
      ['info_node', 'release'],
    ].map(([table, column]) =>
      this.set.hasColumn(table, column) ? [...this.set.rows(`SELECT "${column}" FROM {${table}} LIMIT 1`)][0] : [],
    );
    tellRecording(this.sink, textOf(command ?? null), [['Linux', textOf(release ?? null)]]);
    for (const [guid, pid, host] of this.set.rows(
      'SELECT p.guid, p.pid, n.hostname FROM {info_process} p LEFT JOIN {info_node} n ON n.id = p.nid AND n.guid = p.guid',
    )) {
      this.processes.set(
        guid,
        this.sink.process({ guid: textOf(guid).toLowerCase(), pid: numberOf(pid), host: textOf(host) || undefined }),
      );
    }
    if (this.set.has('info_thread'))
      for (const [row, id] of this.set.rows('SELECT id, tid FROM {info_thread}')) this.threads.set(row, numberOf(id));
    for (const [guid, id, logicalId, type, name, product, ...figures] of this.set.rows(
      `SELECT guid, id, logical_index, type, name, product_name, ${properties.join()} FROM {info_agent}`,
    )) {
      const [cus, xcds, clockMhz, wavesPerCu, deviceId] = figures.map((figure) => numberOf(figure) || undefined);
      this.sink.about.agent({
        hardware: { cus, xcds, clockMhz, wavesPerCu, deviceId },
        process: this.processOf(guid),
        nodeId: Number(id),
        logicalId: Number(logicalId ?? id),
        type: textOf(type),
        name: textOf(name),
        product: textOf(product),
      });
    }
  }

  /** Values sampled over time, such as a GPU's power or its streamed counters, summed over their hardware instances. */
  async readSeries(): Promise<void> {
    if (!this.set.hasRows('sample')) return;
    const { sink } = this;
    const curves = new Remembered<string>();
    const links = this.isStreamed()
      ? ['s.id = v.sample_id', 's.event_id = v.event_id AND v.sample_id IS NULL']
      : ['s.event_id = v.event_id'];
    const unit = this.set.hasColumn('info_pmc', 'units') ? 'p.units' : 'NULL';
    for (const link of links) {
      const sql = `SELECT s.guid, p.name, ${unit}, n.string, a.id, s.timestamp, total(v.value) FROM {pmc_event} v JOIN {sample} s ON ${link} AND s.guid = v.guid
        JOIN {info_pmc} p ON p.id = v.pmc_id AND p.guid = v.guid LEFT JOIN {info_agent} a ON a.id = p.agent_id AND a.guid = p.guid AND a.type = 'GPU'
        LEFT JOIN {track} t ON t.id = s.track_id AND t.guid = s.guid LEFT JOIN {string} n ON n.id = t.name_id AND n.guid = t.guid
        GROUP BY s.guid, s.track_id, v.pmc_id, s.timestamp`;
      await this.set.tables.each(this.set.named(sql), ([guid, counter, units, track, agent, time, value]) => {
        const name = !track || track === counter ? textOf(counter) : `${textOf(counter)} · ${textOf(track)}`;
        const curve = curves.get(`${guid} ${agent} ${name}`, () =>
          sink.curves.series({
            process: this.processOf(guid),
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
    const { tables, suffix } = this.set;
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
    return this.set.hasColumn('pmc_event', 'sample_id');
  }

  readonly threadOf = (row: SqlValue | undefined): number | undefined => this.threads.get(row ?? null) ?? numberOf(row);

  processOf(guid: SqlValue): number {
    return this.processes.get(guid) ?? this.sink.process({ guid: textOf(guid).toLowerCase() });
  }
}
