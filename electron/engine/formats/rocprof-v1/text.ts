import { formatCount } from '../../../../shared/base/text';
import { safeArgument } from '../common/arguments';
import { intervalOf, offsetOfTicks, Remembered } from '../common/intervals';
import { hsaCopyCorrelation, isHsaCopyCall, kindOfCall, operationTrack } from '../common/legacyTracks';
import { Ranges } from '../common/ranges';
import { callTrack } from '../common/rocprofTracks';
import { NO_FIELDS, NO_ID, type Sink } from '../common/sink';
import type { Source } from '../common/source';
import { Dispatches } from './dispatch';

const CALL = /^(\d+):(\d+) (\d+):(\d+) (\w+)(\(.*?)(?: :(\d+))?$/;
const OPERATION = /^(\d+):(\d+) (\d+):(\d+) (.+):(\d+):\d+$/;
const COPY = /^(\d+):(\d+) async-copy:?(\d+)(?::\d+)?$/;
const MARKER = /^(\d+) (\d+):(\d+) ([0-4]):(\d+):"(.*)"$/;
/** rocprofv2 up to ROCm 5.6, and on the console, writes much the same with other names. */
const DISPATCH = /^(?:dispatch\[(\d+)\]|Dispatch_ID\((\d+)\)), /;
const COUNTER = /^[\s,]+([A-Za-z][\w[\]]*) ?\(([-+.\w]+)\)\s*$/;
const RECORD_START = /^(\d+[: ]\d+[: ]|dispatch\[|Dispatch_ID\()/;
const MARK = '0';
const PUSH = '1';
const POP = '2';
const START = '3';
const MOST_LINE_LENGTH = 16 << 20;
const PREVIEW_BYTES = 3 << 20;

/** v1's name for each key of a dispatch's line, by its letters in lower case. */
const dispatchKeys: Partial<Record<string, string>> = {
  ...Object.fromEntries(['pid', 'tid', 'grd', 'wgr', 'lds', 'scr', 'vgpr', 'sgpr'].map((key) => [key, key])),
  gpuid: 'gpu-id',
  queueid: 'queue-id',
  processid: 'pid',
  threadid: 'tid',
  gridsize: 'grd',
  workgroupsize: 'wgr',
  ldsperworkgroup: 'lds',
  scratchperworkitem: 'scr',
  archvgpr: 'arch_vgpr',
  accumvgpr: 'accum_vgpr',
  begintimestamp: 'BeginNs',
  starttime: 'BeginNs',
  endtimestamp: 'EndNs',
  endtime: 'EndNs',
};
const NO_COUNTER = /^(queueindex|wavesize|fbar|sig|obj|correlationid|time)$/;

export function isTraceText(head: Buffer): boolean {
  return head
    .toString()
    .split(/\r?\n/, 2000)
    .some(
      (line) =>
        RECORD_START.test(line) && [CALL, OPERATION, COPY, MARKER, DISPATCH].some((pattern) => pattern.test(line.trimEnd())),
    );
}

/** roctracer's lines, of any mix of kinds. What a program printed between them is passed over. */
class TraceLines {
  private readonly sink: Sink;
  private readonly process: number;
  private readonly ranges: Ranges;
  private readonly dispatches: Dispatches;
  private readonly known = new Remembered<string>();
  private readonly startsWithoutId = new Map<string, number>();
  private copyCalls = 0;
  private isInDispatch = false;

  constructor(sink: Sink) {
    this.sink = sink;
    this.process = sink.process({});
    this.ranges = new Ranges(sink);
    this.dispatches = new Dispatches(sink, this.process);
  }

  /** Returns false for a line that begins like a record and is none. */
  take(line: string): boolean {
    const counter = this.isInDispatch ? COUNTER.exec(line) : null;
    if (counter) this.dispatches.counter(counter[1], Number(counter[2]));
    if (counter || !RECORD_START.test(line)) return true;
    const dispatch = DISPATCH.exec(line);
    this.isInDispatch = dispatch !== null;
    if (dispatch) return this.dispatch(line, dispatch[1] ?? dispatch[2]);
    // A kernel's name has brackets too, so an operation is told from a call by how it ends.
    const match = OPERATION.exec(line) ?? COPY.exec(line);
    if (match) this.operation(match);
    const call = match ? null : CALL.exec(line);
    if (call) this.call(call);
    const marker = match || call ? null : MARKER.exec(line);
    if (marker) this.marker(marker);
    return Boolean(match ?? call ?? marker);
  }

  finish(): void {
    this.ranges.finish();
  }

  private call([, start, end, pid, tid, name, args, id]: string[]): void {
    const { sink } = this;
    const interval = intervalOf(sink, start, end);
    const kind = kindOfCall(name);
    const track = this.known.get(`${kind} ${pid} ${tid}`, () =>
      sink.track(callTrack(this.process, kind, Number(pid), Number(tid))),
    );
    const correlation = isHsaCopyCall(name)
      ? hsaCopyCorrelation(id === undefined ? this.copyCalls++ : Number(id))
      : Number(id ?? NO_ID);
    if (interval)
      sink.event(
        track,
        sink.name(name),
        ...interval,
        correlation,
        Number(tid),
        NO_ID,
        sink.fields({ arguments: [safeArgument('arguments', args)] }),
      );
  }

  private operation([, start, end, ...rest]: string[]): void {
    const { sink } = this;
    const [device, queue, name, id] = rest.length === 1 ? [undefined, undefined, 'async-copy', rest[0]] : rest;
    const interval = intervalOf(sink, start, end);
    const track = this.known.get(`${device} ${queue} ${name}`, () =>
      sink.track({
        ...operationTrack(this.process, name ?? '', device && `Node ${device}`, queue === undefined ? undefined : Number(queue)),
        isUnnamed: name === 'KernelExecution' || undefined,
      }),
    );
    const correlation = device === undefined ? hsaCopyCorrelation(Number(id)) : Number(id);
    if (interval) sink.event(track, sink.name(name ?? ''), ...interval, correlation, NO_ID, NO_ID, NO_FIELDS);
  }

  private marker([, ticks, pid, tid, action, id, message]: string[]): void {
    const { sink, ranges } = this;
    const start = offsetOfTicks(sink, ticks) ?? NaN;
    const thread = Number(tid);
    // Pushed ranges nest on their thread. Started ones pair by id, across threads.
    const key = action === PUSH || action === POP ? `${pid}:${tid}` : `${pid} ${action === START ? this.startedId(pid, id) : id}`;
    if (action !== MARK && action !== PUSH && action !== START) return ranges.end(key, start);
    const track = sink.track(callTrack(this.process, 'marker', Number(pid), thread));
    const name = sink.name(message);
    if (action === MARK) sink.event(track, name, start, 0, NO_ID, thread, NO_ID, NO_FIELDS);
    else ranges.begin(key, { track, name, start, thread });
  }

  /** Ids count from 1. Old versions write a start before its id is given out, which shows in a first one of 0. */
  private startedId(pid: string, written: string): string {
    const count = this.startsWithoutId.get(pid) ?? (written === '0' ? 0 : undefined);
    if (count === undefined) return written;
    this.startsWithoutId.set(pid, count + 1);
    return String(count + 1);
  }

  private dispatch(line: string, index: string): boolean {
    const named = /kernel.name\("(.*)"\)/i.exec(line);
    if (!named) return false;
    const values = new Map([
      ['Index', index],
      ['KernelName', named[1]],
    ]);
    const counters: [string, number][] = [];
    for (const [, key, value] of line.replace(named[0], '').matchAll(/, ?([A-Za-z][\w[\]-]*) ?\(([^()]*)\)/g)) {
      const letters = key.toLowerCase().replace(/[^a-z]/g, '');
      const column = Object.hasOwn(dispatchKeys, letters) ? dispatchKeys[letters] : undefined;
      if (column) values.set(column, value);
      else if (letters === 'time')
        for (const [at, time] of value.split(',').entries()) values.set(['DispatchNs', 'BeginNs', 'EndNs'][at] ?? '', time);
      else if (!NO_COUNTER.test(letters)) counters.push([key, Number(value)]);
    }
    this.dispatches.add((column) => values.get(column));
    for (const [name, value] of counters) this.dispatches.counter(name, value);
    return true;
  }
}

export async function readTraceText(source: Source, sink: Sink): Promise<void> {
  const lines = new TraceLines(sink);
  const decoder = new TextDecoder();
  let rest = '';
  let line = 0;
  let position = 0;
  for await (const chunk of source.content()) {
    const whole = (rest + decoder.decode(chunk, { stream: true })).split('\n');
    rest = whole.pop() ?? '';
    for (const text of whole) {
      line++;
      if (lines.take(text.trimEnd())) continue;
      sink.problem({
        code: 'bad-row',
        line,
        cause: 'A line begins like a record but is none, so it was skipped.',
        remedy: 'Other output may have been written into it: correct or delete that line.',
      });
    }
    if (rest.length > MOST_LINE_LENGTH) {
      sink.problem({
        code: 'limit-exceeded',
        line: line + 1,
        cause: 'A line is longer than the limit of 16 MB, so it was skipped.',
        remedy: 'Delete that line.',
      });
      rest = '';
    }
    if ((position += chunk.length) > PREVIEW_BYTES && source.preview) return;
    await sink.drain();
  }
  // roctracer ends every line. Without that end, only these show that what is read of them is whole: a cut kernel can look like a call.
  if ([OPERATION, MARKER, COUNTER].some((pattern) => pattern.test(rest)) || rest.endsWith('\r')) lines.take(rest.trimEnd());
  else if (/^(\d|dispatch|\s+\w)/i.test(rest))
    sink.problem({
      code: 'truncated-file',
      line: line + 1,
      cause: `The last line has no end at byte ${formatCount(position)}, so it may be cut off, and was skipped.`,
      remedy: 'If the profiler is still writing, wait. Otherwise record or copy the file again.',
    });
  lines.finish();
}
