import { outlineArgument } from '../../../../shared/model/commandOutline';
import type { EventFields } from '../../../../shared/model/events';
import { maskValue } from '../../../../shared/model/secrets';
import type { TrackRecord } from '../../store/manifest';
import { intervalOf, offsetOfTicks, Remembered } from '../intervals';
import { Ranges } from '../ranges';
import { NO_FIELDS, NO_ID, OWN_DISPATCH_IDS, type Sink } from '../reader';
import { apiTrack, copyName, copyTrack, dimensions, kernelTrack, MEMORY_CURVE } from '../rocprofTracks';
import type { InternedKind, Packet, TrackDescriptor, TrackEvent } from './packets';

const [BEGIN, END, INSTANT, COUNTER] = [1, 2, 3, 4];
/** rocprofv3 draws these from events that are read themselves. */
const DERIVED_COUNTER = /^(COPY BYTES|SCRATCH MEMORY|.* PMC )/;
const bookkeeping = new Set('begin_ns end_ns delta_ns tid kind operation corr_id ancestor_id stream_ID'.split(' '));

type Notes = Map<string, TrackEvent['annotations'][number][1]>;

/** What the packets of one writer share. */
interface Sequence extends Record<InternedKind, Map<number, string>> {
  defaults?: Packet['defaults'];
  /** The time of the clock that counts from packet to packet. */
  incremental?: { id: number; timestamp: bigint };
}

function numberIn(notes: Notes, ...names: string[]): number | undefined {
  const value = notes.get(names.find((name) => notes.has(name)) ?? '');
  return value === undefined || typeof value === 'string' ? undefined : Number(value);
}

/** `4` before ROCm 7, and then `Agent-4` or `GPU-0`. */
function agentOf(value: unknown): string {
  const [, type = 'Agent', number] = /^(?:(GPU|CPU)|agent)?\W*(\d+)/i.exec(String(value)) ?? [];
  return `${type} ${number}`;
}

export class PerfettoEvents {
  private readonly sink: Sink;
  private readonly process: number;
  private pid?: number;
  private readonly sequences = new Map<number, Sequence>();
  private readonly descriptors = new Map<bigint | undefined, TrackDescriptor>();
  /** For each track, whether each open slice was whole at its beginning, and so has nothing to learn from its end. */
  private readonly open = new Map<bigint | undefined, boolean[]>();
  private readonly ranges: Ranges;
  private readonly known = new Remembered<string>();
  private countedKernels = 0;

  constructor(sink: Sink) {
    this.sink = sink;
    this.process = sink.process({});
    this.ranges = new Ranges(sink);
  }

  take(packet: Packet): void {
    let sequence = packet.clearsState ? undefined : this.sequences.get(packet.sequence);
    if (!sequence)
      this.sequences.set(packet.sequence, (sequence = { categories: new Map(), names: new Map(), annotations: new Map() }));
    sequence.defaults = packet.defaults ?? sequence.defaults;
    for (const [kind, id, text] of packet.interned) sequence[kind].set(id, text);
    let { timestamp } = packet;
    const { incremental } = sequence;
    if (incremental && timestamp !== undefined && (packet.clock ?? sequence.defaults?.clock) === incremental.id)
      timestamp = incremental.timestamp += timestamp;
    sequence.incremental = packet.clocks?.find(({ isIncremental }) => isIncremental) ?? incremental;
    const { descriptor, event } = packet;
    if (descriptor) this.descriptors.set(descriptor.uuid, { ...this.descriptors.get(descriptor.uuid), ...descriptor });
    if (descriptor?.pid && this.pid === undefined) this.sink.amendProcess(this.process, { pid: (this.pid = descriptor.pid) });
    if (event) this.event(event, sequence, timestamp);
  }

  finish(): void {
    this.ranges.finish();
  }

  private event(event: TrackEvent, sequence: Sequence, timestamp: bigint | undefined): void {
    const { sink } = this;
    const uuid = event.track ?? sequence.defaults?.track;
    if (event.type === COUNTER) return this.counter(uuid, timestamp, event.counterValue ?? NaN);
    const open = this.open.get(uuid) ?? [];
    this.open.set(uuid, open);
    if (event.type === END && open.pop()) return;
    const text = (kind: InternedKind, value: number | string = ''): string =>
      typeof value === 'string' ? value : (sequence[kind].get(value) ?? '');
    const notes: Notes = new Map();
    for (const [name, value] of event.annotations) notes.set(text('annotations', name), value);
    const isWhole = event.type === BEGIN && notes.has('begin_ns') && notes.has('end_ns');
    if (event.type === BEGIN) open.push(isWhole);
    const interval = isWhole
      ? intervalOf(sink, notes.get('begin_ns'), notes.get('end_ns'))
      : intervalOf(sink, timestamp, timestamp);
    if (!interval) return;
    if (event.type === END) return this.ranges.end(String(uuid), interval[0]);

    const [category, name] = [text('categories', event.category), text('names', event.name)];
    const descriptor = this.descriptors.get(uuid);
    const thread = numberIn(notes, 'tid') ?? descriptor?.tid;
    const { key, track: record, fields, shownName = name } = this.describe(category, name, notes, thread, descriptor);
    const [track, fieldsId] = [this.known.get(key, () => sink.track(record())), fields ? sink.fields(fields) : NO_FIELDS];
    if (!isWhole && event.type !== INSTANT)
      return this.ranges.begin(String(uuid), { track, name: sink.name(shownName), start: interval[0], thread, fields: fieldsId });
    // A dispatch's counters are its only fractional annotations. The file has no dispatch ids.
    const counters = category === 'kernel_dispatch' ? [...notes].filter(([, value]) => typeof value === 'number') : [];
    const dispatch = counters.length ? OWN_DISPATCH_IDS + this.countedKernels++ : NO_ID;
    for (const [counter, value] of counters) sink.counter(track, dispatch, counter, Number(value));
    sink.event(
      track,
      sink.name(shownName),
      interval[0],
      interval[1],
      numberIn(notes, 'corr_id') ?? NO_ID,
      thread ?? NO_ID,
      dispatch,
      fieldsId,
    );
  }

  private describe(
    category: string,
    name: string,
    notes: Notes,
    thread: number | undefined,
    descriptor: TrackDescriptor | undefined,
  ): { key: string; track(): TrackRecord; fields?: EventFields; shownName?: string } {
    const { process, pid } = this;
    const stream = numberIn(notes, 'stream_ID');
    if (category === 'kernel_dispatch') {
      // The versions that know streams count queues from 0 here, and from 1 everywhere else.
      const [agent, queue] = [agentOf(notes.get('agent')), (numberIn(notes, 'queue') ?? 0) + Number(stream !== undefined)];
      const fields = {
        grid: dimensions([numberIn(notes, 'grid_size')]),
        workgroup: dimensions([numberIn(notes, 'workgroup_size')]),
        ldsBytes: numberIn(notes, 'LDS_Block_Size', 'group_segment_size'),
        scratchBytes: numberIn(notes, 'Scratch_Size', 'private_segment_size'),
        vgprs: numberIn(notes, 'VGPR_Count'),
        accumVgprs: numberIn(notes, 'Accum_VGPR_Count'),
        sgprs: numberIn(notes, 'SGPR_Count'),
      };
      return { key: `${agent} ${queue} ${stream}`, track: () => kernelTrack(process, agent, queue, stream), fields };
    }
    if (category === 'memory_copy') {
      const agents = { source: agentOf(notes.get('src_agent')), destination: agentOf(notes.get('dst_agent')) };
      const fields = { ...agents, bytes: numberIn(notes, 'copy_bytes'), stream };
      return {
        key: `${name} ${agents.source} ${agents.destination}`,
        track: () => copyTrack(process, name, agents),
        fields,
        shownName: copyName(name),
      };
    }
    const listed: [string, string][] = [];
    for (const [key, value] of notes)
      if (!bookkeeping.has(key)) listed.push([key, maskValue(key, outlineArgument(key, String(value)))]);
    const fields = listed.length ? { arguments: listed } : undefined;
    if (category.endsWith('_api'))
      return {
        key: `${category} ${thread}`,
        track: () => apiTrack(process, category.replace(/^rocm_/, ''), pid, thread),
        fields,
      };
    const label = (thread === undefined && descriptor?.name) || category || 'events';
    return { key: `other ${label} ${thread}`, track: () => ({ process, kind: 'other', label, pid, thread }), fields };
  }

  private counter(uuid: bigint | undefined, timestamp: bigint | undefined, value: number): void {
    const { name = 'counter', multiplier = 1, isBytes } = this.descriptors.get(uuid) ?? {};
    // rocprofv3 pads its curves with samples whose times have wrapped around.
    const time = DERIVED_COUNTER.test(name) ? undefined : offsetOfTicks(this.sink, timestamp);
    if (time === undefined) return;
    const allocated = /^ALLOCATE BYTES on (.*)/.exec(name);
    const curve = this.known.get(`curve ${uuid}`, () =>
      this.sink.series({
        process: this.process,
        ...(allocated
          ? { ...MEMORY_CURVE, agent: agentOf(allocated[1]) }
          : { section: 'Counters', name, unit: isBytes ? 'B' : undefined }),
      }),
    );
    this.sink.sample(curve, time, value * multiplier);
  }
}
