import type Database from 'libsql';
import { errorText, type Problem } from '../../../../shared/model/diagnostics';
import { cutEnd, printable } from '../../../../shared/model/text';
import { SinkError, type Reader, type Sink, type Source } from '../reader';
import { openDatabase, rowsOf, tableNames, WRITER_FILES } from './database';
import { TableSet } from './tableSet';
import { recordTables } from './records';

const KNOWN_MAJOR = '3';
const PREVIEW_ROWS = 20_000;
const DISPATCH_TABLE = 'rocpd_kernel_dispatch';

function refusal(database: Database.Database, tables: string[]): Problem | undefined {
  const versions = tables
    .filter((name) => name.startsWith('rocpd_metadata'))
    .flatMap((name) =>
      [...rowsOf(database, `SELECT value FROM "${name}" WHERE tag = 'schema_version'`)].map(([value]) => String(value)),
    );
  const unknown = versions.find((version) => version.split('.')[0] !== KNOWN_MAJOR);
  if (unknown !== undefined) {
    const cause = `The database has rocpd schema ${printable(cutEnd(unknown, 20))}, and Tracelane reads schema ${KNOWN_MAJOR}.x.`;
    return {
      code: 'unsupported-format',
      severity: 'error',
      cause,
      remedy: 'Convert it with "rocpd convert -f csv", or record with --output-format csv.',
    };
  }
  if (versions.length && tables.some((name) => name.startsWith(DISPATCH_TABLE))) return undefined;
  return {
    code: 'unsupported-format',
    cause: 'The file is an SQLite database without the tables of rocprofv3’s rocpd format.',
    remedy: 'Open the *_results.db of ROCm 7.',
  };
}

async function readTables(database: Database.Database, source: Source, sink: Sink): Promise<void> {
  // With this SQLite reads what is there of a file that is shorter than its header says. It writes nothing.
  database.exec('PRAGMA writable_schema = ON');
  const tables = tableNames(database);
  const refused = refusal(database, tables);
  if (refused) return sink.report(refused);

  const suffixes = tables.filter((name) => name.startsWith(DISPATCH_TABLE)).map((name) => name.slice(DISPATCH_TABLE.length));
  for (const [index, suffix] of suffixes.entries()) {
    const set = new TableSet(database, suffix, tables, sink);
    let [eventCount, rowsRead] = [1, 0];
    const progress = (rows: number): void =>
      source.progress((index + Math.min(1, (rowsRead += rows) / eventCount)) / suffixes.length);
    const steps = [
      () => set.readDescriptions(),
      () => void (eventCount = Number([...set.rows('SELECT max(rowid) FROM {event}')][0][0] ?? 1)),
      ...(source.preview ? recordTables.slice(0, 1) : recordTables).map(
        (table) => () => set.readEvents(table, source.preview ? PREVIEW_ROWS : -1, progress),
      ),
      ...(source.preview ? [] : [() => set.readCounters()]),
    ];
    for (const step of steps) await keepingWhatWasRead(step, sink);
    if (!source.preview) await keepingWhatWasRead(() => set.reportUnread(), sink);
  }
}

/** Damage to one table must not cost the others. */
async function keepingWhatWasRead(step: () => void | Promise<void>, sink: Sink): Promise<void> {
  try {
    await step();
  } catch (error) {
    // A failure of the cache is not the capture's fault, and must not be stored as if it were.
    if (error instanceof SinkError) throw error;
    sink.report({
      code: 'truncated-file',
      cause: `Part of the database cannot be read (${printable(cutEnd(errorText(error), 200))}), so events may be missing.`,
      remedy: 'If the profiler is still writing, wait. Otherwise copy the file again, or record again.',
    });
  }
}

export const rocpdReader: Reader = {
  recognise: (head) =>
    head.toString('latin1', 0, 16) === 'SQLite format 3\0' ? { format: 'rocpd', content: 'database', urgency: 1 } : undefined,
  writerFiles: WRITER_FILES,
  async read(source, sink) {
    const database = await openDatabase(source, sink);
    try {
      await keepingWhatWasRead(() => readTables(database, source, sink), sink);
    } finally {
      database.close();
    }
  },
};
