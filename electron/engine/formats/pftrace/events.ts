import { OWN_DISPATCH_IDS } from '../../store/manifest';
import { intervalOf, offsetOfTicks, Remembered } from '../common/intervals';
import { MEMORY_CURVE } from '../common/rocprofTracks';
import { NO_FIELDS, NO_ID, type Sink } from '../common/sink';
import type { Source } from '../common/source';
import { systemCurve } from '../common/systemSamples';
import { Clocks } from './clocks';
import { GpuCurves } from './gpuCurves';
import type { InternedKind, Packet, TrackDescriptor, TrackEvent } from './packets';
import type { Repeatable } from './repeats';
import { SliceCounters } from './sliceCounters';
import { agentOf, numberIn, placeOfSlice, type Notes } from './slicePlaces';
import { Slices } from './slices';

const BEGIN = 1;
const END = 2;
const INSTANT = 3;
const COUNTER = 4;
/** rocprofv3 draws these from events that are read themselves. */
const DERIVED_COUNTER = /^(COPY BYTES|SCRATCH MEMORY|.* PMC )/;

/** A chain of parents this long is a circle. */
const MOST_ANCESTORS = 16;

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

/** A packet's time can be 0, which among rocprofv3's annotations means that it is not known. */
function momentOf(sink: Sink, timestamp: bigint | undefined): [start: number, duration: number] | undefined {
  const time = offsetOfTicks(sink, timestamp) ?? NaN;
  return Number.isNaN(time) ? intervalOf(sink, timestamp, timestamp) : [time, 0];
}

export class PerfettoEvents {
  private readonly sink: Sink;
  private readonly process: number;
  /** The first that the file describes. In a converted file it is the converter's own. */
  private firstPid?: number;
  /** By pid. The first that has events is the file's own process. */
  private readonly processes = new Map<number | undefined, number>();
  private readonly counters: SliceCounters;
  private readonly sequences = new Map<number, Sequence>();
  private readonly descriptors = new Map<bigint | undefined, TrackDescriptor>();
  /** For each writer and track, its open slices: the start of one that was whole at its beginning, and else NaN. */
  private readonly open = new Map<number, Map<bigint | undefined, number[]>>();
  private readonly clocks = new Clocks();
  private readonly slices: Slices;
  private readonly skips = new Map<keyof typeof skipped, number>();
  private readonly known = new Remembered<string>();
  private readonly gpuCurves = new GpuCurves();
  private countedKernels = 0;
  private isConverted = false;

  constructor(source: Source, sink: Sink) {
    this.sink = sink;
    this.process = sink.process({});
    this.slices = new Slices(source, sink);
    this.counters = new SliceCounters(sink);
  }

  /** Says `changed` if later packets may now mean something else. */
  take(packet: Packet): Repeatable | 'changed' | undefined {
    const { descriptor, event, snapshot, defaults, interned, clearsState, followsLoss } = packet;
    let sequence = packet.clearsState ? undefined : this.sequences.get(packet.sequence);
    if (!sequence) {
      sequence = { categories: new Map(), names: new Map(), annotations: new Map(), isWhole: Boolean(packet.clearsState) };
      this.sequences.set(packet.sequence, sequence);
    }
    if (packet.followsLoss && !packet.clearsState) sequence.isWhole = false;
    sequence.defaults = packet.defaults ?? sequence.defaults;
    const redefines = interned.some(([kind, id]) => sequence[kind].has(id));
    for (const [kind, id, text] of interned) sequence[kind].set(id, text);
    if (packet.snapshot) this.clocks.addSnapshot(packet.sequence, packet.snapshot);
    const timestamp = packet.snapshot ? undefined : this.clocks.timeOf(packet, packet.clock ?? sequence.defaults?.clock);
    if (descriptor) this.descriptors.set(descriptor.uuid, { ...this.descriptors.get(descriptor.uuid), ...descriptor });
    if (descriptor?.pid) this.firstPid ??= descriptor.pid;
    const isLost = packet.needsState && !sequence.isWhole;
    if (event && isLost) this.skip('state');
    const done = event && !isLost ? this.event(event, sequence, packet.sequence, timestamp) : undefined;
    if (descriptor || snapshot || defaults || clearsState || followsLoss || redefines) return 'changed';
    const isPlain = !interned.length && !packet.isUnread && !packet.lostChunks;
    return isPlain && done && !this.clocks.isIncremental(packet.sequence, packet.clock ?? sequence.defaults?.clock)
      ? done
      : undefined;
  }

  async finish(): Promise<void> {
    // Another writer may have ended these.
    for (const [uuid, starts] of [...this.open.values()].flatMap((byTrack) => [...byTrack]))
      for (const start of starts) if (!Number.isNaN(start)) this.slices.begin(uuid, { track: NO_ID, name: 0, start });
    await this.slices.finish();
    this.gpuCurves.finish(this.sink.curves);
    this.counters.finish(this.isConverted);
    const remedy = 'If Perfetto’s buffer was full, record with a larger one.';
    for (const [why, count] of this.skips) this.sink.problem({ code: 'bad-row', count, cause: skipped[why], remedy });
  }

  /** That of the track, or of its nearest ancestor that has one. */
  private pidOf(uuid: bigint | undefined): number | undefined {
    let track = this.descriptors.get(uuid);
    for (let step = 0; track && !track.pid && step < MOST_ANCESTORS; step++) track = this.descriptors.get(track.parent);
    if (track?.pid) return track.pid;
    return this.processes.size ? this.processes.keys().next().value : this.firstPid;
  }

  private processOf(pid: number | undefined): number {
    let process = this.processes.get(pid);
    if (process !== undefined) return process;
    process = this.processes.size ? this.sink.process({ part: String(pid) }) : this.process;
    this.sink.about.amendProcess(process, { pid });
    this.processes.set(pid, process);
    return process;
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

  private event(event: TrackEvent, sequence: Sequence, writer: number, timestamp: bigint | undefined): Repeatable | void {
    const { sink } = this;
    const uuid = event.track ?? sequence.defaults?.track;
    if (event.type < BEGIN || event.type > COUNTER) return this.skip('type');
    const open = this.openOn(writer, uuid);
    if (event.type === END && !Number.isNaN(open.pop() ?? NaN)) return { open };
    const text = (kind: InternedKind, value: number | string = ''): string | undefined =>
      typeof value === 'string' ? value : sequence[kind].get(value);
    const notes: Notes = new Map();
    const noteNames = event.annotations.map(([name]) => text('annotations', name) ?? `annotation ${name}`);
    for (const [index, [, value]] of event.annotations.entries()) notes.set(noteNames[index], value);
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
    const pid = this.pidOf(uuid);
    const slice = { category, name, notes, process: this.processOf(pid), pid, thread, trackName: descriptor?.name ?? '' };
    const { key, track: record, fields, shownName = name, gpuIndex } = placeOfSlice(slice);
    const track = this.known.get(`${slice.process} ${key}`, () => {
      const own = record();
      this.gpuCurves.addWork(own.agent, gpuIndex);
      return sink.track(own);
    });
    const fieldsId = fields ? sink.fields(fields) : NO_FIELDS;
    const correlation = numberIn(notes, 'corr_id') ?? NO_ID;
    if (!isWhole && event.type !== INSTANT)
      return this.slices.begin(uuid, {
        track,
        name: sink.name(shownName),
        start: interval[0],
        thread,
        correlation,
        fields: fieldsId,
      });
    // A dispatch's counters are its only fractional annotations. The file has no dispatch ids.
    const counters = category === 'kernel_dispatch' ? [...notes].filter(([, value]) => typeof value === 'number') : [];
    this.isConverted ||= counters.length > 0 && typeof notes.get('grid_size') === 'string';
    const dispatch = counters.length ? OWN_DISPATCH_IDS + this.countedKernels++ : NO_ID;
    for (const [counter, value] of counters) this.counters.add(track, dispatch, fields?.grid, counter, Number(value));
    sink.event(track, sink.name(shownName), interval[0], interval[1], correlation, thread ?? NO_ID, dispatch, fieldsId);
    if (
      !isWhole ||
      counters.length ||
      notes.size < noteNames.length ||
      event.annotations.some(([name]) => !text('annotations', name))
    )
      return;
    const gridded = category === 'kernel_dispatch' && typeof notes.get('grid_size') === 'bigint' ? fields : undefined;
    return { open, slice: { track, name: sink.name(shownName), thread: thread ?? NO_ID, fields: fieldsId, noteNames, gridded } };
  }

  private counter(uuid: bigint | undefined, timestamp: bigint | undefined, value: number): void {
    const { name: given, multiplier = 1, unit } = this.descriptors.get(uuid) ?? {};
    const name = given || 'unnamed counter';
    // rocprofv3 pads its curves with samples whose times have wrapped around.
    const time = DERIVED_COUNTER.test(name) ? undefined : offsetOfTicks(this.sink, timestamp);
    if (time === undefined) return;
    const allocated = /^ALLOCATE BYTES on (.*)/.exec(name);
    const curve = this.known.get(`curve ${uuid}`, () => {
      const described = allocated ? { ...MEMORY_CURVE, agent: agentOf(allocated[1]) } : systemCurve(name, unit);
      const id = this.sink.curves.series({ process: this.process, ...described });
      if (!allocated) this.gpuCurves.addCurve(id, described.agent);
      return id;
    });
    this.sink.curves.sample(curve, time, value * multiplier);
  }
}
