import { maskValue } from '../../../../shared/base/secrets';
import { outlineArgument, outlineProcessName } from '../../../../shared/model/commandOutline';
import { portableFields, type EventFields } from '../../../../shared/model/fields';
import type { TrackRecord } from '../../store/manifest';
import { ExportedTracks, TRACK_EVENT } from '../common/exportedTracks';
import { intervalOf, Remembered } from '../common/intervals';
import { numberOf, objectOf, textOf, type Json } from '../common/json';
import { FALSE_CALL } from '../common/legacyTracks';
import { Ranges, type OpenRange } from '../common/ranges';
import { allocationTrack, MEMORY_CURVE, timeProblems } from '../common/rocprofTracks';
import { NO_FIELDS, NO_ID, type Sink } from '../common/sink';
import { describePytorch, pytorchFields, pytorchTrack, WorkItemLaunches } from './pytorch';
import { v1Fields, v1Track } from './rocprofV1';
import { offsetOfMicros } from './times';

const GPU_DEVICE_TYPE = 1;
const HIP_DEVICE_TYPE = 6;

interface Track {
  id: number;
  dialect: 'pytorch' | 'exported' | 'other';
  /** Whether it is a GPU's, where `tid` is no thread. */
  isOnGpu: boolean;
}

/** What the file calls a thread: a `pid` and a `tid`, either of which can be text. */
interface Thread {
  /** Flows name their ends by it. */
  number: number;
  pid: unknown;
  tid: unknown;
  name?: string;
  exported?: Track;
  tracks: Map<unknown, Track>;
}

const wholeNumber = (value: unknown): number | undefined => (Number.isSafeInteger(numberOf(value)) ? numberOf(value) : undefined);

/** What ties the events of an async range or of a flow together. A local id holds only within its process. */
function idOf({ cat, scope, id, id2, pid }: Json): string {
  const { local, global } = objectOf(id2);
  return JSON.stringify([
    cat,
    scope,
    textOf(id ?? global ?? local),
    id === undefined && local !== undefined ? textOf(pid) : null,
  ]);
}

/** Anyone can write this format, with anything in its arguments. */
function otherFields(args: Json): EventFields | undefined {
  const listed = Object.entries(args).map(([key, value]): [string, string] => [
    key,
    maskValue(key, outlineArgument(key, textOf(value))),
  ]);
  return listed.length ? { arguments: listed } : undefined;
}

/** Takes the events of Chrome's trace format, as PyTorch, rocprof v1, Tracelane and anyone else write them. */
export class ChromeEvents {
  private readonly sink: Sink;
  private readonly isV1: boolean;
  private readonly threads = new Map<unknown, Map<unknown, Thread>>();
  private threadCount = 0;
  private readonly processNames = new Map<string, string>();
  private readonly exported: ExportedTracks;
  private readonly ranges: Ranges<OpenRange & { event: Json }>;
  private readonly devices = new Set<number>();
  private readonly hostPids = new Set<number | undefined>();
  private readonly memoryCurves = new Map<number, number>();
  private readonly known = new Remembered<string>();
  private readonly itemLaunches = new WorkItemLaunches();
  private ownProcess?: number;

  constructor(sink: Sink, isV1: boolean) {
    this.sink = sink;
    this.isV1 = isV1;
    this.exported = new ExportedTracks(sink);
    this.ranges = new Ranges(sink);
  }

  /** An export names its own processes, and has no need of this one. */
  private get process(): number {
    return (this.ownProcess ??= this.sink.process({}));
  }

  take(event: Json): void {
    const { ph: phase, cat: category } = event;
    if (phase === undefined) return;
    if (phase === 'M') return this.metadata(event);
    // The profiler's own window, and the flows that repeat what the correlation ids say.
    if (
      category === 'ac2g' ||
      event.pid === 'Spans' ||
      event.pid === 'Traces' ||
      (event.name === 'Record Window End' && event.pid === '')
    )
      return;
    const args = objectOf(event.args);
    if (this.isV1 && phase === 'X' && 'BeginNs' in args) return this.v1Event(event, args);
    const start = offsetOfMicros(this.sink, event.ts);
    if (Number.isNaN(start))
      return this.sink.problem({
        code: 'bad-row',
        cause: 'An event has no usable time, or one over 104 days from the first, so it was skipped.',
        remedy: 'Open the file as the profiler wrote it.',
      });
    if (phase === 'X') this.span(event, args, start, Math.round(1000 * (numberOf(event.dur) ?? -1)));
    else this.otherPhase(event, args, start);
  }

  finish(root: Json): void {
    const { sink, devices } = this;
    this.ranges.finish();
    for (const { pid, tid, name, tracks } of this.isV1
      ? []
      : [...this.threads.values()].flatMap((byTid) => [...byTid.values()])) {
      const processName = this.processNames.get(String(pid)) ?? (wholeNumber(pid) === undefined ? textOf(pid) : undefined);
      const threadName =
        name?.replace(/^thread \d+ \((.*)\)$/, '$1') ?? (wholeNumber(tid) === undefined ? textOf(tid) : undefined);
      for (const { id, isOnGpu } of tracks.values()) if (!isOnGpu) sink.about.amendTrack(id, { processName, threadName });
    }
    // The allocator numbers the GPUs from 0, and kernels do not. They are matched by their order.
    const [allocating, working] = [this.memoryCurves.keys(), devices].map((numbers) => [...numbers].toSorted((a, b) => a - b));
    for (const [index, device] of allocating.entries()) {
      const isMatched = allocating.length === working.length;
      sink.curves.amend(
        this.memoryCurves.get(device) ?? 0,
        isMatched ? { agent: `Node ${working[index]}` } : { name: `${MEMORY_CURVE.name} · device ${device}` },
      );
    }
    if (this.ownProcess === undefined) return;
    describePytorch(sink, this.process, root, working);
    if (this.hostPids.size === 1) sink.about.amendProcess(this.process, { pid: [...this.hostPids][0] });
  }

  private threadOf({ pid, tid }: Json): Thread {
    const byTid = this.threads.get(pid) ?? new Map<unknown, Thread>();
    let thread = byTid.get(tid);
    if (thread) return thread;
    // One writer gives the same id as a number here and as text there.
    const twin = this.threads.get(String(pid))?.get(String(tid));
    thread = twin ?? { number: this.threadCount++, pid, tid, tracks: new Map() };
    this.threads.set(pid, byTid.set(tid, thread));
    this.threads.set(String(pid), (this.threads.get(String(pid)) ?? new Map<unknown, Thread>()).set(String(tid), thread));
    return thread;
  }

  private trackOf(thread: Thread, category: unknown): Track {
    const known = thread.exported ?? thread.tracks.get(category);
    if (known) return known;
    const place = { process: this.process, pid: wholeNumber(thread.pid), thread: wholeNumber(thread.tid) };
    const own = pytorchTrack(textOf(category), { ...place, agent: `Node ${place.pid ?? 0}` });
    const record: TrackRecord = own ?? { ...place, kind: 'other', label: 'events' };
    if (record.agent) this.devices.add(place.pid ?? 0);
    else this.hostPids.add(place.pid);
    const id = this.sink.track({ ...record, flowThread: record.role ? undefined : thread.number });
    const track = { id, dialect: own ? ('pytorch' as const) : ('other' as const), isOnGpu: Boolean(record.agent) };
    thread.tracks.set(category, track);
    return track;
  }

  private fieldsOf({ dialect }: Track, name: string, args: Json): number {
    const fields =
      dialect === 'pytorch'
        ? pytorchFields(args, this.itemLaunches.take(name, args))
        : dialect === 'other'
          ? otherFields(args)
          : undefined;
    if (dialect !== 'exported' || !args.details) return fields ? this.sink.fields(fields) : NO_FIELDS;
    return this.known.get(JSON.stringify(args.details), () => this.sink.fields(portableFields(args.details)));
  }

  private span(event: Json, args: Json, start: number, length: number): void {
    const { sink } = this;
    const thread = this.threadOf(event);
    const track = this.trackOf(thread, event.cat);
    const isExported = track.dialect === 'exported';
    const duration = isExported && args.reversed ? -1 : length;
    if (duration < 0) sink.problem(timeProblems.reversed);
    const caller = isExported ? args.thread : track.isOnGpu ? undefined : thread.tid;
    const correlation = track.dialect === 'other' ? undefined : args.correlation;
    const dispatch = isExported ? args.dispatch : undefined;
    const name = sink.name(textOf(event.name));
    sink.event(
      track.id,
      name,
      start,
      duration,
      numberOf(correlation) ?? NO_ID,
      numberOf(caller) ?? NO_ID,
      numberOf(dispatch) ?? NO_ID,
      this.fieldsOf(track, textOf(event.name), args),
    );
  }

  /** Its `ts` is whole microseconds, but its arguments have the exact times. */
  private v1Event(event: Json, args: Json): void {
    const { sink } = this;
    const name = textOf(event.name);
    const interval = name === FALSE_CALL ? undefined : intervalOf(sink, args.BeginNs, args.EndNs);
    if (!interval) return;
    const thread = this.threadOf(event);
    const tid = wholeNumber(event.tid);
    const section = Number(event.pid);
    const key = `${thread.number} ${args['queue-id']} ${args.pid} ${section >= 6 || section === 1 ? name : ''}`;
    const track = this.known.get(key, () =>
      sink.track({ ...v1Track(this.process, section, tid, name, args), flowThread: thread.number }),
    );
    const fields = v1Fields(args);
    sink.event(track, sink.name(name), ...interval, NO_ID, tid ?? NO_ID, NO_ID, fields ? sink.fields(fields) : NO_FIELDS);
  }

  private otherPhase(event: Json, args: Json, time: number): void {
    const { sink, ranges } = this;
    const phase = textOf(event.ph);
    const name = textOf(event.name);
    const thread = this.threadOf(event);
    if (name === '[memory]' && 'Total Allocated' in args) return this.memory(args, time);
    if ('iInR'.includes(phase)) return this.span(event, args, time, 0);
    if ('stf'.includes(phase)) return sink.links.flow(idOf(event), thread.number, time, 'stf'.indexOf(phase));
    if ('EeF'.includes(phase)) return this.endRange(event, args, time);
    if ('BbS'.includes(phase)) {
      const track = this.trackOf(thread, event.cat);
      const range = { track: track.id, name: sink.name(name), start: time, thread: wholeNumber(thread.tid), event };
      return ranges.begin(phase === 'B' ? String(thread.number) : idOf(event), range);
    }
    if (phase !== 'C')
      return sink.problem({
        code: 'records-skipped',
        cause: 'The trace has events of a type that is no span, instant, flow or counter, which are not shown.',
        remedy: 'Perfetto may show them.',
      });
    const counter = event.id === undefined ? name : `${name}[${textOf(event.id)}]`;
    for (const [series, value] of Object.entries(args)) {
      const title = series === name || series === 'value' ? counter : `${counter} · ${series}`;
      const curve = this.known.get(`curve ${textOf(event.pid)} ${title}`, () =>
        sink.curves.series({ process: this.process, pid: wholeNumber(event.pid), section: 'Counters', name: title }),
      );
      sink.curves.sample(curve, time, numberOf(value) ?? NaN);
    }
  }

  /** Async ranges can share an id and overlap, so an end that has a name closes a range of that name, in its own process if it can. */
  private endRange(event: Json, args: Json, time: number): void {
    const isNamesake = ({ event: { name } }: { event: Json }): boolean => !event.name || name === event.name;
    const range =
      event.ph === 'E'
        ? this.ranges.take(String(this.threadOf(event).number))
        : this.ranges.take(idOf(event), [(open) => isNamesake(open) && open.event.pid === event.pid, isNamesake]);
    if (range) this.span(range.event, { ...objectOf(range.event.args), ...args }, range.start, time - range.start);
  }

  private memory(args: Json, time: number): void {
    const { sink, process } = this;
    const [bytes = 0, device = 0, total = NaN] = [args.Bytes, args['Device Id'], args['Total Allocated']].map(numberOf);
    const isOnGpu = args['Device Type'] === GPU_DEVICE_TYPE || args['Device Type'] === HIP_DEVICE_TYPE;
    const fields = sink.fields({ bytes: Math.abs(bytes), arguments: [['Device', isOnGpu ? `GPU ${device}` : 'CPU']] });
    const track = this.known.get('allocations', () => sink.track(allocationTrack(process)));
    sink.event(track, sink.name(bytes < 0 ? 'FREE' : 'ALLOCATE'), time, 0, NO_ID, NO_ID, NO_ID, fields);
    if (!isOnGpu) return;
    const curve =
      this.memoryCurves.get(device) ??
      sink.curves.series({
        process,
        ...MEMORY_CURVE,
        description: `What PyTorch’s allocator has handed out on device ${device}.`,
      });
    this.memoryCurves.set(device, curve);
    sink.curves.sample(curve, time, total);
  }

  private metadata(event: Json): void {
    const args = objectOf(event.args);
    if (event.name === 'process_name') this.processNames.set(String(event.pid), outlineProcessName(textOf(args.name)));
    if (event.name === 'thread_name') this.threadOf(event).name = textOf(args.name).trim();
    const id = event.name === TRACK_EVENT ? this.exported.trackOf(args) : undefined;
    if (id !== undefined) this.threadOf(event).exported = { id, dialect: 'exported', isOnGpu: false };
  }
}
