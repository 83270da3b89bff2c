import { sum } from 'd3-array';
import { maskValue } from '../../../../shared/base/secrets';
import { outlineArgument } from '../../../../shared/model/commandOutline';
import type { EventFields } from '../../../../shared/model/fields';
import { OWN_DISPATCH_IDS, type TrackRecord } from '../../store/manifest';
import { intervalOf, offsetOfTicks, Remembered } from '../common/intervals';
import { apiTrack, copyName, copyTrack, dimensions, kernelTrack, MEMORY_CURVE } from '../common/rocprofTracks';
import { NO_FIELDS, NO_ID, type Sink } from '../common/sink';
import type { Source } from '../common/source';
import { Clocks } from './clocks';
import type { InternedKind, Packet, TrackDescriptor, TrackEvent } from './packets';
import { Slices } from './slices';

const BEGIN = 1;
const END = 2;
const INSTANT = 3;
const COUNTER = 4;
/** rocprofv3 draws these from events that are read themselves. */
const DERIVED_COUNTER = /^(COPY BYTES|SCRATCH MEMORY|.* PMC )/;
const bookkeeping = new Set('begin_ns end_ns delta_ns tid kind operation corr_id ancestor_id stream_ID'.split(' '));

type Notes = Map<string, TrackEvent['annotations'][number][1]>;

/** What the packets of one writer share. */
interface Sequence extends Record<InternedKind, Map<number, string>> {
  defaults?: Packet['defaults'];
  /** Whether it has all that its packets since the last fresh start have given. */
  isWhole: boolean;
}

const skipped = {
  state: 'Events refer to names or defaults that were in packets which are lost, so they were skipped.',
  clock: 'Events have no time, or one on a clock that no snapshot relates to the trace’s, so they were skipped.',
  type: 'Events are of a type that is no slice, instant or counter, so they were skipped.',
};

function numberIn(notes: Notes, ...names: string[]): number | undefined {
  const value = notes.get(names.find((name) => notes.has(name)) ?? '');
  return value === undefined || typeof value === 'string' ? undefined : Number(value);
}

/** `4` before ROCm 7, and then `Agent-4` or `GPU-0`. */
function agentOf(value: unknown): string {
  const [, type = 'Agent', number] = /^(?:(GPU|CPU)|agent)?\W*(\d+)/i.exec(String(value)) ?? [];
  return `${type} ${number}`;
}

/** A packet's time can be 0, which among rocprofv3's annotations means that it is not known. */
function momentOf(sink: Sink, timestamp: bigint | undefined): [start: number, duration: number] | undefined {
  const time = offsetOfTicks(sink, timestamp) ?? NaN;
  return Number.isNaN(time) ? intervalOf(sink, timestamp, timestamp) : [time, 0];
}

export class PerfettoEvents {
  private readonly sink: Sink;
  private readonly process: number;
  private pid?: number;
  private readonly sequences = new Map<number, Sequence>();
  private readonly descriptors = new Map<bigint | undefined, TrackDescriptor>();
  /** For each writer and track, its open slices: the start of one that was whole at its beginning, and else NaN. */
  private readonly open = new Map<number, Map<bigint | undefined, number[]>>();
  private readonly clocks = new Clocks();
  private readonly slices: Slices;
  private readonly skips = new Map<keyof typeof skipped, number>();
  private readonly known = new Remembered<string>();
  private countedKernels = 0;

  constructor(source: Source, sink: Sink) {
    this.sink = sink;
    this.process = sink.process({});
    this.slices = new Slices(source, sink);
  }

  take(packet: Packet): void {
    let sequence = packet.clearsState ? undefined : this.sequences.get(packet.sequence);
    if (!sequence) {
      sequence = { categories: new Map(), names: new Map(), annotations: new Map(), isWhole: Boolean(packet.clearsState) };
      this.sequences.set(packet.sequence, sequence);
    }
    if (packet.followsLoss && !packet.clearsState) sequence.isWhole = false;
    sequence.defaults = packet.defaults ?? sequence.defaults;
    for (const [kind, id, text] of packet.interned) sequence[kind].set(id, text);
    if (packet.snapshot) this.clocks.addSnapshot(packet.sequence, packet.snapshot);
    const timestamp = packet.snapshot ? undefined : this.clocks.timeOf(packet, packet.clock ?? sequence.defaults?.clock);
    const { descriptor, event } = packet;
    if (descriptor) this.descriptors.set(descriptor.uuid, { ...this.descriptors.get(descriptor.uuid), ...descriptor });
    if (descriptor?.pid && this.pid === undefined)
      this.sink.about.amendProcess(this.process, { pid: (this.pid = descriptor.pid) });
    if (!event) return;
    if (packet.needsState && !sequence.isWhole) this.skip('state');
    else this.event(event, sequence, packet.sequence, timestamp);
  }

  async finish(): Promise<void> {
    // Another writer may have ended these.
    for (const [uuid, starts] of [...this.open.values()].flatMap((byTrack) => [...byTrack]))
      for (const start of starts) if (!Number.isNaN(start)) this.slices.begin(uuid, { track: NO_ID, name: 0, start });
    await this.slices.finish();
    if (!this.skips.size) return;
    const cause = [...this.skips.keys()].map((why) => skipped[why]).join(' ');
    this.sink.problem({
      code: 'bad-row',
      count: sum(this.skips.values()),
      cause,
      remedy: 'If Perfetto’s buffer was full, record with a larger one.',
    });
  }

  private skip(why: keyof typeof skipped): void {
    this.skips.set(why, (this.skips.get(why) ?? 0) + 1);
  }

  private openOn(writer: number, uuid: bigint | undefined): number[] {
    const byTrack = this.open.get(writer) ?? new Map<bigint | undefined, number[]>();
    const open = byTrack.get(uuid) ?? [];
    if (!byTrack.has(uuid)) this.open.set(writer, byTrack.set(uuid, open));
    return open;
  }

  private event(event: TrackEvent, sequence: Sequence, writer: number, timestamp: bigint | undefined): void {
    const { sink } = this;
    const uuid = event.track ?? sequence.defaults?.track;
    if (event.type < BEGIN || event.type > COUNTER) return this.skip('type');
    const open = this.openOn(writer, uuid);
    if (event.type === END && !Number.isNaN(open.pop() ?? NaN)) return;
    const text = (kind: InternedKind, value: number | string = ''): string | undefined =>
      typeof value === 'string' ? value : sequence[kind].get(value);
    const notes: Notes = new Map();
    for (const [name, value] of event.annotations) notes.set(text('annotations', name) ?? `annotation ${name}`, value);
    const isWhole = event.type === BEGIN && notes.has('begin_ns') && notes.has('end_ns');
    if (!isWhole && timestamp === undefined) return this.skip('clock');
    if (event.type === COUNTER) return this.counter(uuid, timestamp, event.counterValue ?? NaN);
    const interval = isWhole ? intervalOf(sink, notes.get('begin_ns'), notes.get('end_ns')) : momentOf(sink, timestamp);
    if (event.type === BEGIN) open.push(isWhole ? interval?.[0] || 0 : NaN);
    if (!interval) return;
    if (event.type === END) return this.slices.end(uuid, interval[0]);

    const category = text('categories', event.category);
    const name = text('names', event.name);
    if (category === undefined || name === undefined) {
      if (event.type === BEGIN && !isWhole) this.slices.begin(uuid, { track: NO_ID, name: 0, start: interval[0] });
      return this.skip('state');
    }
    const descriptor = this.descriptors.get(uuid);
    const thread = numberIn(notes, 'tid') ?? descriptor?.tid;
    const { key, track: record, fields, shownName = name } = this.describe(category, name, notes, thread, descriptor);
    const track = this.known.get(key, () => sink.track(record()));
    const fieldsId = fields ? sink.fields(fields) : NO_FIELDS;
    if (!isWhole && event.type !== INSTANT)
      return this.slices.begin(uuid, { track, name: sink.name(shownName), start: interval[0], thread, fields: fieldsId });
    // A dispatch's counters are its only fractional annotations. The file has no dispatch ids.
    const counters = category === 'kernel_dispatch' ? [...notes].filter(([, value]) => typeof value === 'number') : [];
    const dispatch = counters.length ? OWN_DISPATCH_IDS + this.countedKernels++ : NO_ID;
    for (const [counter, value] of counters) sink.counters.add(track, dispatch, counter, Number(value));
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
      const agent = agentOf(notes.get('agent'));
      const queue = (numberIn(notes, 'queue') ?? 0) + Number(stream !== undefined);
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
      this.sink.curves.series({
        process: this.process,
        ...(allocated
          ? { ...MEMORY_CURVE, agent: agentOf(allocated[1]) }
          : { section: 'Counters', name, unit: isBytes ? 'B' : undefined }),
      }),
    );
    this.sink.curves.sample(curve, time, value * multiplier);
  }
}
