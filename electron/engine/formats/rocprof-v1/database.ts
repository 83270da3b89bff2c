import type { SqlValue } from '../../codecs/sqliteRow';
import { safeArgument } from '../common/arguments';
import { intervalOf, Remembered } from '../common/intervals';
import { FALSE_CALL, hsaCopyCorrelation, isHsaCopyCall, operationTrack } from '../common/legacyTracks';
import { callTrack } from '../common/rocprofTracks';
import { NO_FIELDS, NO_ID, type Sink } from '../common/sink';
import type { Source } from '../common/source';
import { numberOf, readDatabase, textOf, type Tables } from '../common/sqlite';
import { dispatchColumns, Dispatches } from './dispatch';

const callTables = { HIP: 'hip', HSA: 'hsa', rocTX: 'marker', KFD: 'other' } as const;
/** The first was the kernels' table up to ROCm 4.1. */
export const v1Tables: string[] = ['A', 'KERN', 'OPS', 'COPY', ...Object.keys(callTables)];

/** The columns differ between versions, so each row is read by name. */
function eachRow(tables: Tables, table: string, take: (value: (column: string) => SqlValue | undefined) => void): Promise<void> {
  const names = tables.columns(table);
  const columns = new Map(names.map((column, index) => [column, index]));
  return tables.each(`SELECT * FROM {${table}}`, (row) => take((column) => row[columns.get(column) ?? -1]), names.length);
}

function readKernels(tables: Tables, table: string, sink: Sink, process: number): Promise<void> {
  const dispatches = new Dispatches(sink, process);
  const counters = tables.columns(table).filter((column) => !dispatchColumns.has(column) && !column.startsWith('__'));
  return eachRow(tables, table, (value) => {
    dispatches.add(value);
    for (const counter of counters) dispatches.counter(counter, Number.parseFloat(String(value(counter))));
  });
}

function readRecords(tables: Tables, table: string, sink: Sink, process: number): Promise<void> {
  const kind = callTables[table as keyof typeof callTables] as (typeof callTables)[keyof typeof callTables] | undefined;
  // Old files keep the number of a track in `pid`.
  const pidColumn = tables.columns(table).includes('__section') ? 'pid' : 'proc-id';
  // With a trace of HSA, the kernels' own table has them too, and says more of them.
  const hasKernels = ['A', 'KERN'].some((kernels) => tables.has(kernels) && tables.count(kernels) > 0);
  const known = new Remembered<string>();
  let copyCalls = 0;
  return eachRow(tables, table, (value) => {
    const name = textOf(value('Name'));
    const interval = name === FALSE_CALL ? undefined : intervalOf(sink, value('BeginNs'), value('EndNs'));
    if (!interval) return;
    const [pid, tid, device, queue, index = NO_ID] = [pidColumn, 'tid', 'dev-id', 'queue-id', 'Index'].map((column) =>
      numberOf(value(column)),
    );
    const track = known.get(kind ? `${pid} ${tid}` : `${name} ${device} ${queue}`, () => {
      const record = kind
        ? callTrack(process, kind, pid, tid)
        : operationTrack(process, name, device === undefined ? undefined : `Node ${device}`, queue);
      return record.kind === 'kernel' && hasKernels ? NO_ID : sink.track(record);
    });
    if (track === NO_ID) return;
    // Each table of calls counts from 1, and only HIP's numbers are those of the GPU's work.
    const ofCall = kind === 'hip' ? index : isHsaCopyCall(name) ? hsaCopyCorrelation(copyCalls++) : NO_ID;
    const correlation = kind ? ofCall : name === 'async-copy' ? hsaCopyCorrelation(index) : index;
    const args = textOf(value('args'));
    sink.event(
      track,
      sink.name(name),
      ...interval,
      correlation,
      tid ?? NO_ID,
      NO_ID,
      args ? sink.fields({ arguments: [safeArgument('arguments', args)] }) : NO_FIELDS,
    );
  });
}

export function readV1Database(source: Source, sink: Sink): Promise<void> {
  return readDatabase(source, sink, (tables) => {
    const process = sink.process({});
    return v1Tables
      .filter((table) => tables.has(table))
      .map((table) => () => (table === 'A' || table === 'KERN' ? readKernels : readRecords)(tables, table, sink, process));
  });
}
