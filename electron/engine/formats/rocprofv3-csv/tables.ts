import type { EventFields } from '../../../../shared/model/fields';
import type { TrackRecord } from '../../store/manifest';
import type { Cells as AnyCells } from '../common/cells';
import { operationTrack } from '../common/legacyTracks';
import type { Ranges } from '../common/ranges';
import {
  allocationTrack,
  apiTrack,
  copyName,
  copyTrack,
  dimensions,
  graphLaunchTrack,
  hipEventTrack,
  kernelTrack,
  scratchTrack,
} from '../common/rocprofTracks';
import { SampledDispatches } from '../common/sampledDispatches';
import { SeenDispatches } from '../common/seenDispatches';
import { NO_FIELDS, type EventSink, type Sink } from '../common/sink';
import type { Field, TableName } from './layouts';
import { pcSampleRows, processOf, statisticsRows, streamedRows, v2MarkerRows } from './otherRows';

type Cells = AnyCells<Field>;

/** A value, and the columns that it is made from. */
type Recipe<Value> = [from: Field[], make: (cells: Cells, process: number) => Value];

interface EventTable {
  track: Recipe<TrackRecord>;
  name: Recipe<string>;
  fields?: Recipe<EventFields>;
}

const sizes = (cells: Cells, product: Field, axes: Field[]): string | undefined =>
  dimensions(axes.map((axis) => cells.optional(axis))) ?? dimensions([cells.optional(product)]);

const kernels: EventTable = {
  track: [
    ['agent', 'queue', 'stream'],
    (cells, process) => kernelTrack(process, cells.agent('agent'), cells.optional('queue'), cells.optional('stream')),
  ],
  name: [['kernel'], (cells) => cells.text('kernel')],
  fields: [
    [
      'lds',
      'scratch',
      'vgprs',
      'accumVgprs',
      'sgprs',
      'workgroup',
      'workgroupX',
      'workgroupY',
      'workgroupZ',
      'grid',
      'gridX',
      'gridY',
      'gridZ',
    ],
    (cells) => ({
      grid: sizes(cells, 'grid', ['gridX', 'gridY', 'gridZ']),
      workgroup: sizes(cells, 'workgroup', ['workgroupX', 'workgroupY', 'workgroupZ']),
      ldsBytes: cells.optional('lds'),
      scratchBytes: cells.optional('scratch'),
      vgprs: cells.optional('vgprs'),
      accumVgprs: cells.optional('accumVgprs'),
      sgprs: cells.optional('sgprs'),
    }),
  ],
};

const operationName: Recipe<string> = [
  ['operation'],
  (cells) =>
    cells
      .text('operation')
      .trim()
      .toUpperCase()
      .replace(/^(MEMORY_ALLOCATION|SCRATCH_MEMORY)_/, ''),
];
const isFree = (cells: Cells): boolean => /FREE/i.test(cells.text('operation'));
const copyAgents = (cells: Cells): { source: string; destination: string } => ({
  source: cells.agent('source'),
  destination: cells.agent('destination'),
});

const v2Operation = (cells: Cells): string =>
  /^HSA/i.test(cells.text('domain').trim()) && !/DISPATCH|BARRIER/i.test(cells.text('operation'))
    ? 'async-copy'
    : cells.text('operation').trim();

const eventTables: Record<
  Exclude<TableName, 'agents' | 'statistics' | 'pcSamples' | 'v2Markers' | 'streamedCounters'>,
  EventTable
> = {
  kernels,
  counters: {
    ...kernels,
    track: [
      [...kernels.track[0], 'pid'],
      (cells, process) => ({ ...kernels.track[1](cells, process), pid: cells.optional('pid'), fromCounters: true }),
    ],
  },
  calls: {
    track: [
      ['domain', 'pid', 'thread'],
      (cells, process) => apiTrack(process, cells.text('domain'), cells.optional('pid'), cells.optional('thread')),
    ],
    name: [['function'], (cells) => cells.text('function')],
  },
  graphLaunches: {
    track: [['thread'], (cells, process) => graphLaunchTrack(process, undefined, cells.optional('thread'))],
    name: [['graph'], (cells) => `graph ${cells.text('graph').trim()}`],
    fields: [
      ['graphKernels', 'agent'],
      (cells) => ({ agent: cells.agent('agent'), arguments: [['Kernels', String(cells.optional('graphKernels') ?? '')]] }),
    ],
  },
  hipEvents: {
    track: [['agent'], (cells, process) => hipEventTrack(process, cells.agent('agent'))],
    name: operationName,
    fields: [['stream'], (cells) => ({ stream: cells.optional('stream') })],
  },
  v2Calls: {
    track: [['domain'], (cells, process) => apiTrack(process, cells.text('domain'), undefined, undefined)],
    name: [['function'], (cells) => cells.text('function')],
  },
  v2Operations: {
    track: [['domain', 'operation'], (cells, process) => operationTrack(process, v2Operation(cells), undefined, undefined)],
    name: [['operation', 'kernel'], (cells) => cells.text('kernel') || cells.text('operation').trim()],
  },
  copies: {
    track: [
      ['direction', 'source', 'destination'],
      (cells, process) => copyTrack(process, cells.text('direction'), copyAgents(cells)),
    ],
    name: [['direction'], (cells) => copyName(cells.text('direction'))],
    fields: [['source', 'destination', 'stream'], (cells) => ({ ...copyAgents(cells), stream: cells.optional('stream') })],
  },
  allocations: {
    track: [[], (_cells, process) => allocationTrack(process)],
    name: operationName,
    fields: [
      ['operation', 'agent', 'bytes', 'address'],
      // A free is written with size 0 and no real agent.
      (cells) => ({
        address: cells.text('address'),
        ...(isFree(cells) ? {} : { bytes: cells.optional('bytes'), agent: cells.text('agent') || undefined }),
      }),
    ],
  },
  scratch: {
    track: [['agent'], (cells, process) => scratchTrack(process, cells.agent('agent'))],
    name: operationName,
    fields: [['bytes'], (cells) => ({ bytes: cells.optional('bytes') })],
  },
};

/** `counted` takes the values of a counter file. */
export function eventRows(table: EventTable, cells: Cells, sink: EventSink, counted?: Sink): () => void {
  const { columns } = cells;
  const { fields } = table;
  const trackOfRow = cells.memo(['guid', ...table.track[0]], () => sink.track(table.track[1](cells, processOf(cells, sink))));
  const nameOfRow = cells.memo(table.name[0], () => sink.name(table.name[1](cells, 0)));
  const fieldsOfRow = fields && cells.memo(fields[0], () => sink.fields(fields[1](cells, 0)));
  const seen = counted && columns.counter >= 0 ? new SeenDispatches(sink) : undefined;

  return () => {
    const track = trackOfRow();
    const fieldsId = fieldsOfRow ? fieldsOfRow() : NO_FIELDS;
    const correlation = cells.integer(columns.correlation);
    const thread = cells.integer(columns.thread);
    const dispatch = cells.integer(columns.dispatch);
    if (!cells.fault) cells.readInterval();
    if (cells.fault) return;
    // A counter file repeats a dispatch in the row of each of its counters.
    if (!seen || seen.add(track, dispatch, cells.start, nameOfRow(), fieldsId)) {
      cells.noteOddInterval();
      sink.event(track, nameOfRow(), cells.start, cells.duration, correlation, thread, dispatch, fieldsId);
    }
    // A value that cannot be read costs only itself, not its dispatch.
    const value = seen ? cells.decimal(columns.value) : NaN;
    if (!Number.isNaN(value)) counted?.counters.add(track, dispatch, cells.text('counter').trim(), value);
  };
}

/** The recipes of a table whose rows are each an event by itself. */
export function divisibleTable(table: TableName, { counter }: Cells['columns']): EventTable | undefined {
  return counter < 0 && Object.hasOwn(eventTables, table) ? eventTables[table as keyof typeof eventTables] : undefined;
}

function agentRows(cells: Cells, sink: Sink): () => void {
  return () => {
    const nodeId = cells.decimal(cells.columns.nodeId, 'the row');
    const logicalId = cells.optional('logicalId') ?? nodeId;
    const type = cells.oneOf('agentType', ['CPU', 'GPU', 'NIC', 'UNK']);
    if (cells.fault) return;
    const [name, product] = (['name', 'product'] as const).map((field) => cells.text(field).trim());
    const hardware = Object.fromEntries(
      (['cus', 'xcds', 'clockMhz', 'wavesPerCu', 'deviceId'] as const).map((field) => [
        field,
        cells.optional(field) || undefined,
      ]),
    );
    sink.about.agent({ hardware, process: processOf(cells, sink), nodeId, logicalId, type, name, product });
  };
}

/** What to do with each row of a table. */
export function rowReader(
  table: TableName,
  cells: Cells,
  sink: Sink,
  { ranges, sampled }: { ranges: Ranges; sampled: SampledDispatches },
): () => void {
  if (table === 'pcSamples') return pcSampleRows(cells, sink, sampled);
  if (table === 'statistics') return statisticsRows(cells, sink);
  if (table === 'streamedCounters') return streamedRows(cells, sink);
  if (table === 'v2Markers') return v2MarkerRows(cells, sink, ranges);
  return table === 'agents' ? agentRows(cells, sink) : eventRows(eventTables[table], cells, sink, sink);
}
