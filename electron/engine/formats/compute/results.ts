import { basename } from 'node:path';
import { listed } from '../../../../shared/base/text';
import { accumulatedName, ACCUMULATOR, isLevelCounter } from '../../../../shared/counters/names';
import { columnKey, findHeader, type CsvHeader } from '../../codecs/csvHeader';
import { OWN_DISPATCH_IDS } from '../../store/manifest';
import { bundledCatalogue } from '../common/bundledCatalogue';
import type { Cells } from '../common/cells';
import { columnLocator, readTable, type Table } from '../common/csvTable';
import { PagedNumbers } from '../common/pagedNumbers';
import { dimensions, kernelTrack } from '../common/rocprofTracks';
import { NO_ID, type Sink } from '../common/sink';
import type { Source } from '../common/source';

/** Omniperf 1.x has rocprof v1's names; later versions rename them to rocprofv2's. */
const spellings = {
  dispatch: ['Dispatch_ID', 'Index'],
  kernel: ['Kernel_Name'],
  gpu: ['GPU_ID'],
  queue: ['Queue_ID'],
  thread: ['TID'],
  launched: ['DispatchNs'],
  correlation: ['Correlation_ID'],
  grid: ['Grid_Size', 'grd'],
  workgroup: ['Workgroup_Size', 'wgr'],
  lds: ['LDS_Per_Workgroup', 'lds'],
  scratch: ['Scratch_Per_Workitem', 'scr'],
  vgprs: ['Arch_VGPR', 'vgpr'],
  accumVgprs: ['Accum_VGPR'],
  sgprs: ['SGPR'],
  start: ['Start_Timestamp', 'BeginNs'],
  end: ['End_Timestamp', 'EndNs'],
  counter: ['Counter_Name'],
  value: ['Counter_Value'],
};
type Field = keyof typeof spellings;
const locate = columnLocator(spellings);

const otherIdentity = 'queue-index pid fbar sig obj Wave_Size Kernel_ID XCC_Index GUID Node Stream_ID CompleteNs DurationNs';
const identityKeys = new Set([...Object.values(spellings).flat(), ...otherIdentity.split(' ')].map(columnKey));

const needed = ['dispatch', 'kernel', 'gpu', 'grid'] as const;
function absentFrom(keys: string[]): Field[] {
  const columns = locate(keys);
  return needed.filter((field) => columns[field] < 0);
}

export function resultsNearMiss(head: Buffer): string | undefined {
  const header = findHeader(head, /gri?d|kernel/i, (keys) => absentFrom(keys).length === 1 && locate(keys).start >= 0);
  return (
    header && `Its header is like that of rocprof-compute’s results, but lacks ${spellings[absentFrom(header.columns)[0]][0]}.`
  );
}

export function resultsTable(head: Buffer): Table<Field> | undefined {
  const header = findHeader(head, /kernel/i, (keys) => !absentFrom(keys).length);
  if (!header) return undefined;
  const columns = locate(header.columns);
  return { header, columns, textColumn: columns.kernel, wide: columns.counter < 0 };
}

/** Joining passes repeats columns, with a number added. `SQC_DCACHE_REQ_READ_16` only looks like one of those. */
function withoutRepeatNumber(title: string, titles: Set<string>): string {
  const base = title.replace(/_\d+$/, '');
  return identityKeys.has(columnKey(base)) || (titles.has(base) && !bundledCatalogue.has(title)) ? base : title;
}

/** The column of each counter. The accumulator is named after the level counter that it sums: one of the same pass. */
function counterColumns({ titles }: CsvHeader, fileName: string): Map<string, number> {
  const all = new Set(titles);
  const names = titles.map((title) => withoutRepeatNumber(title.replaceAll(' ', '_'), all));
  const isCounter = (name: string | undefined): boolean =>
    name !== undefined && /^[A-Za-z]\w*(\[\d+\])?$/.test(name) && !identityKeys.has(columnKey(name));
  const columns = new Map<string, number>();
  for (const [column, title] of names.entries()) {
    if (!isCounter(title)) continue;
    const name = bundledCatalogue.spelling(title);
    if (!columns.has(name)) columns.set(name, column);
    if (name !== ACCUMULATOR) continue;
    let first = column;
    let last = column;
    while (isCounter(names[first - 1])) first--;
    while (isCounter(names[last + 1])) last++;
    const levels = names
      .slice(first, last + 1)
      .map((other) => bundledCatalogue.spelling(other))
      .filter(isLevelCounter);
    const level =
      levels.find((other) => fileName.startsWith(`${other}.`)) ??
      (levels.length === 1 ? levels[0] : levels.find((other) => other === names[column - 1]));
    if (level && !columns.has(accumulatedName(level))) columns.set(accumulatedName(level), column);
  }
  return columns;
}

/** Reads each row's dispatch, once however many rows it has. Nothing if the row is faulty. */
function dispatchReader(cells: Cells<Field>, sink: Sink): () => { track: number; dispatch: number; isNew: boolean } | undefined {
  const { columns } = cells;
  const trackOfRow = cells.memo(['gpu', 'queue'], () =>
    sink.track({
      ...kernelTrack(sink.process({}), `Node ${cells.optional('gpu') ?? 0}`, cells.optional('queue'), undefined),
      fromCounters: true,
    }),
  );
  const nameOfRow = cells.memo(['kernel'], () => sink.name(cells.text('kernel')));
  const fieldsOfRow = cells.memo(['grid', 'workgroup', 'lds', 'scratch', 'vgprs', 'accumVgprs', 'sgprs'], () =>
    sink.fields({
      grid: dimensions([cells.optional('grid')]),
      workgroup: dimensions([cells.optional('workgroup')]),
      ldsBytes: cells.optional('lds'),
      scratchBytes: cells.optional('scratch'),
      vgprs: cells.optional('vgprs'),
      accumVgprs: cells.optional('accumVgprs'),
      sgprs: cells.optional('sgprs'),
    }),
  );
  const firsts: PagedNumbers[] = [];
  const others = new Map<string, number>();
  const gpus = new Map<number, number>();

  return () => {
    const track = trackOfRow();
    const fields = fieldsOfRow();
    const [gpu, id, thread, grid] = [columns.gpu, columns.dispatch, columns.thread, columns.grid].map((column) =>
      cells.integer(column),
    );
    if (!cells.fault) cells.readInterval();
    if (cells.fault) return undefined;
    const name = nameOfRow();
    const place = gpus.get(gpu) ?? gpus.set(gpu, gpus.size).size - 1;
    const kernel = name + 2 ** 24 * (grid % 2 ** 29);
    const first = (firsts[place] ??= new PagedNumbers()).get(id);
    let dispatch = id;
    if (first === Infinity) firsts[place].set(id, kernel);
    else {
      const known = first === kernel ? id : others.get(`${place} ${id} ${kernel}`);
      if (known !== undefined) return { track, dispatch: known, isNew: false };
      others.set(`${place} ${id} ${kernel}`, (dispatch = OWN_DISPATCH_IDS + others.size));
      // The long form stacks passes. If one gave this id to another kernel, that is another dispatch, and its times are another pass's.
      if (columns.counter >= 0) cells.start = cells.duration = NaN;
    }
    cells.noteOddInterval();
    const waitedNs = cells.start - cells.optionalTime(columns.launched);
    const correlation = waitedNs >= 0 ? NO_ID : Number(cells.text('correlation')) || NO_ID;
    sink.event(track, name, cells.start, cells.duration, correlation, thread, dispatch, fields);
    if (waitedNs >= 0) sink.links.launchWait(waitedNs);
    return { track, dispatch, isNew: true };
  };
}

export async function readResults(source: Source, sink: Sink, table: Table<Field>): Promise<void> {
  const wide = table.wide ? [...counterColumns(table.header, basename(source.path))] : [];
  const empty = new Set(wide.map(([name]) => name));
  let hasRows = false;

  await readTable(source, sink, table, (cells) => {
    cells.canHoldMeans = Boolean(table.wide);
    const readDispatch = dispatchReader(cells, sink);
    return () => {
      const row = readDispatch();
      if (!row) return;
      hasRows = true;
      if (table.wide && !row.isNew) {
        cells.fault = {
          code: 'bad-row',
          cause: 'A dispatch has a second row, as when each XCD has its own, and only the first was read.',
          remedy: 'Open the joined pmc_perf.csv instead.',
        };
        return;
      }
      for (const [name, column] of table.wide ? wide : [[cells.text('counter').trim(), table.columns.value] as const]) {
        const value = table.wide && cells.isEmpty(column) ? NaN : cells.decimal(column);
        if (Number.isNaN(value)) continue;
        sink.counters.add(row.track, row.dispatch, name, value);
        empty.delete(name);
      }
    };
  });
  if (hasRows && empty.size) {
    const cause = `A column has no number in any row, so it counts as not collected: ${listed([...empty])}.`;
    sink.problem({
      code: 'empty-column',
      count: empty.size,
      line: table.header.line,
      cause,
      remedy: 'If it is a counter, collect it again.',
    });
  }
}
