import { outlineProcessName } from '../../../../shared/model/commandOutline';
import type { EventKind } from '../../../../shared/model/events';
import { portableFields, type EventFields } from '../../../../shared/model/fields';
import type { TrackRecord } from '../../store/manifest';
import { safeArgument } from '../common/arguments';
import { CURVE_EVENT, ExportedTracks, TRACK_EVENT } from '../common/exportedTracks';
import { intervalOf, Remembered } from '../common/intervals';
import { numberOf, objectOf, textOf, type Json } from '../common/json';
import { FALSE_CALL } from '../common/legacyTracks';
import { Ranges, type OpenRange } from '../common/ranges';
import { allocationTrack, timeProblems } from '../common/rocprofTracks';
import { NO_FIELDS, NO_ID, type Sink } from '../common/sink';
import { asPytorch, type Names } from './otherTracers';
import { pytorchFields, pytorchTrack, WorkItemLaunches } from './pytorch';
import { v1Fields, v1Track } from './rocprofV1';
import { offsetOfMicros } from './times';
import { splitPid, TracedProcess } from './tracedProcess';

const GPU_DEVICE_TYPE = 1;
const HIP_DEVICE_TYPE = 6;

interface Track {
  id: number;
  dialect: 'pytorch' | 'exported' | 'other';
  /** Whether it is a GPU's, where `tid` is no thread. */
  isOnGpu: boolean;
  device?: number;
  kind?: EventKind;
}

/** What the file calls a thread: a `pid` and a `tid`, either of which can be text. */
interface Thread {
  /** Flows name their ends by it. */
  number: number;
  pid: unknown;
  tid: unknown;
  /** Its rank's, in a merged file. */
  tag?: string;
  /** The `pid` without that. */
  ownPid: unknown;
  /** Set when its first span is read. */
  names?: Names;
  name?: string;
  exported?: Track;
  exportedCurve?: number;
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
  const listed = Object.entries(args).map(([key, value]) => safeArgument(key, textOf(value)));
  return listed.length ? { arguments: listed } : undefined;
}

/** PyTorch's own window, and the flows that repeat what the correlation ids say. */
function isBookkeeping({ cat, name, pid, tid }: Json): boolean {
  if (cat === 'ac2g') return true;
  if (typeof pid !== 'string') return false;
  if (name === 'Record Window End') return splitPid(pid).own === '';
  return /(^|\] )(Spans|Traces)$/.test(pid) && textOf(tid).endsWith('PyTorch Profiler');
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
  private readonly processes = new Map<string | undefined, TracedProcess>();
  private readonly known = new Remembered<string>();
  private readonly itemLaunches = new WorkItemLaunches();

  constructor(sink: Sink, isV1: boolean) {
    this.sink = sink;
    this.isV1 = isV1;
    this.exported = new ExportedTracks(sink);
    this.ranges = new Ranges(sink);
  }

  /** An export names its own processes, and has no need of these. */
  private processOf({ tag }: Thread): TracedProcess {
    let process = this.processes.get(tag);
    if (!process) this.processes.set(tag, (process = new TracedProcess(this.sink, tag)));
    return process;
  }

  take(event: Json): void {
    const { ph: phase } = event;
    if (phase === undefined) return;
    if (phase === 'M') return this.metadata(event);
    if (isBookkeeping(event)) return;
    const args = objectOf(event.args);
    if (this.isV1 && phase === 'X' && 'BeginNs' in args) return this.v1Event(event, args);
    const start = offsetOfMicros(this.sink, event.ts);
    if (Number.isNaN(start))
      return this.sink.problem({
        code: 'bad-row',
        cause: 'An event has no usable time, or one over 104 days from the first, so it was skipped.',
        remedy: 'Open the file as the profiler wrote it.',
      });
    if (phase === 'X') this.wholeSpan(event, start);
    else this.otherPhase(event, args, start);
  }

  finish(root: Json): void {
    const { sink } = this;
    this.ranges.finish();
    for (const { pid, ownPid, tid, name, tracks } of this.isV1
      ? []
      : [...this.threads.values()].flatMap((byTid) => [...byTid.values()])) {
      const processName = this.processNames.get(String(pid)) ?? (wholeNumber(ownPid) === undefined ? textOf(ownPid) : undefined);
      const threadName =
        name?.replace(/^thread \d+ \((.*)\)$/, '$1') ?? (wholeNumber(tid) === undefined ? textOf(tid) : undefined);
      for (const { id, isOnGpu } of tracks.values()) if (!isOnGpu) sink.about.amendTrack(id, { processName, threadName });
    }
    for (const process of this.processes.values()) process.finish(root);
  }

  private threadOf({ pid, tid }: Json): Thread {
    const byTid = this.threads.get(pid) ?? new Map<unknown, Thread>();
    let thread = byTid.get(tid);
    if (thread) return thread;
    // One writer gives the same id as a number here and as text there.
    const twin = this.threads.get(String(pid))?.get(String(tid));
    const { tag, own: ownPid } = splitPid(pid);
    thread = twin ?? { number: this.threadCount++, pid, tid, tag, ownPid, tracks: new Map() };
    this.threads.set(pid, byTid.set(tid, thread));
    this.threads.set(String(pid), (this.threads.get(String(pid)) ?? new Map<unknown, Thread>()).set(String(tid), thread));
    return thread;
  }

  private trackOf(thread: Thread, { cat: category, device: givenDevice }: Json): Track {
    const known = thread.exported ?? thread.tracks.get(category);
    if (known) return known;
    const process = this.processOf(thread);
    const place = { process: process.id, pid: wholeNumber(thread.ownPid), thread: wholeNumber(thread.tid) };
    const device = wholeNumber(givenDevice) ?? place.pid ?? 0;
    const own = pytorchTrack(textOf(category), { ...place, agent: `Node ${device}` });
    const record: TrackRecord = own ?? { ...place, kind: 'other', label: 'events' };
    const id = this.sink.track({ ...record, flowThread: record.role ? undefined : thread.number });
    if (record.agent) process.addGpuTrack(device, id);
    else process.hostPids.add(place.pid);
    const track: Track = { id, dialect: own ? 'pytorch' : 'other', isOnGpu: Boolean(record.agent), device, kind: record.kind };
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

  private wholeSpan(written: Json, start: number): void {
    const thread = this.threadOf(written);
    thread.names ??= { process: this.processNames.get(String(thread.pid)) ?? '', thread: thread.name ?? '' };
    const event = thread.exported ? written : asPytorch(written, thread.names);
    this.span(thread, event, objectOf(event.args), start, Math.round(1000 * (numberOf(event.dur) ?? -1)));
  }

  private span(thread: Thread, event: Json, args: Json, start: number, length: number): void {
    const { sink } = this;
    const track = this.trackOf(thread, event);
    if (track.isOnGpu) this.processOf(thread).noteGpuEvent(track.device ?? 0, textOf(event.name));
    const isExported = track.dialect === 'exported';
    const duration = isExported && args.reversed ? -1 : length;
    if (duration < 0) sink.problem(timeProblems.reversed);
    const caller = isExported ? args.thread : track.isOnGpu ? undefined : thread.tid;
    const correlation = track.dialect === 'other' ? undefined : args.correlation;
    const dispatch = isExported ? args.dispatch : undefined;
    const name = sink.name(textOf(event.name));
    const owner = numberOf(args['External id']);
    if (owner && track.kind === 'cpu') this.processOf(thread).owners.addOperator(owner, thread.number, start, start + duration);
    if (owner && track.kind === 'hip') this.processOf(thread).owners.addLaunch(owner, thread.number, track.id, start);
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
      sink.track({ ...v1Track(this.processOf(thread).id, section, tid, name, args), flowThread: thread.number }),
    );
    const fields = v1Fields(args);
    sink.event(track, sink.name(name), ...interval, NO_ID, tid ?? NO_ID, NO_ID, fields ? sink.fields(fields) : NO_FIELDS);
  }

  private otherPhase(event: Json, args: Json, time: number): void {
    const { sink, ranges } = this;
    const phase = textOf(event.ph);
    const name = textOf(event.name);
    const thread = this.threadOf(event);
    if (name === '[memory]' && 'Total Allocated' in args) return this.memory(this.processOf(thread), args, time);
    if ('iInR'.includes(phase)) return this.span(thread, event, args, time, 0);
    if ('stf'.includes(phase)) return sink.links.flow(idOf(event), thread.number, time, 'stf'.indexOf(phase));
    if ('EeF'.includes(phase)) return this.endRange(event, args, time);
    if ('BbS'.includes(phase)) {
      const track = this.trackOf(thread, event);
      const range = { track: track.id, name: sink.name(name), start: time, thread: wholeNumber(thread.tid), event };
      return ranges.begin(phase === 'B' ? String(thread.number) : idOf(event), range);
    }
    if (phase !== 'C')
      return sink.problem({
        code: 'records-skipped',
        cause: 'The trace has events of a type that is no span, instant, flow or counter, which are not shown.',
        remedy: 'Perfetto may show them.',
      });
    if (thread.exportedCurve !== undefined) return sink.curves.sample(thread.exportedCurve, time, numberOf(args.value) ?? NaN);
    const counter = event.id === undefined ? name : `${name}[${textOf(event.id)}]`;
    for (const [series, value] of Object.entries(args)) {
      const title = series === name || series === 'value' ? counter : `${counter} · ${series}`;
      const curve = this.known.get(`curve ${textOf(event.pid)} ${title}`, () =>
        sink.curves.series({
          process: this.processOf(thread).id,
          pid: wholeNumber(thread.ownPid),
          section: 'Counters',
          name: title,
        }),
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
    if (!range) return;
    const { event: opening, start } = range;
    this.span(this.threadOf(opening), opening, { ...objectOf(opening.args), ...args }, start, time - start);
  }

  private memory(process: TracedProcess, args: Json, time: number): void {
    const { sink } = this;
    const [bytes = 0, device = 0, total = NaN] = [args.Bytes, args['Device Id'], args['Total Allocated']].map(numberOf);
    const isOnGpu = args['Device Type'] === GPU_DEVICE_TYPE || args['Device Type'] === HIP_DEVICE_TYPE;
    const fields = sink.fields({ bytes: Math.abs(bytes), arguments: [['Device', isOnGpu ? `GPU ${device}` : 'CPU']] });
    const track = this.known.get(`allocations ${process.id}`, () => sink.track(allocationTrack(process.id)));
    sink.event(track, sink.name(bytes < 0 ? 'FREE' : 'ALLOCATE'), time, 0, NO_ID, NO_ID, NO_ID, fields);
    if (isOnGpu) sink.curves.sample(process.memoryCurve(device), time, total);
  }

  private metadata(event: Json): void {
    const args = objectOf(event.args);
    if (event.name === 'process_name') this.processNames.set(String(event.pid), outlineProcessName(textOf(args.name)));
    if (event.name === 'thread_name') this.threadOf(event).name = textOf(args.name).trim();
    if (event.name === CURVE_EVENT) this.threadOf(event).exportedCurve = this.exported.curveOf(args);
    const id = event.name === TRACK_EVENT ? this.exported.trackOf(args) : undefined;
    if (id !== undefined) this.threadOf(event).exported = { id, dialect: 'exported', isOnGpu: false };
  }
}
