import type { TimeRange } from '../../../../shared/base/axis';
import { callKinds } from '../../../../shared/model/events';
import { CURVE_EVENT, TRACK_EVENT, type ExportedTrack } from '../../formats/common/exportedTracks';
import type { RunContext } from '../../query/context';
import { processLabel, trackLabel } from '../../query/labels';
import { touches, withEvents } from '../../query/tables';
import { isGpuWork, OWN_DISPATCH_IDS } from '../../store/manifest';
import { describeCurves } from './described';

/** Finding a row for an event gives up after this many, and opens another. */
const MOST_TRIED_ROWS = 64;

type Row = [
  place: number,
  name: number,
  ticks: string,
  start: number,
  duration: number,
  correlation: number,
  thread: number,
  dispatch: number,
  json: string | null,
];

/** As text, since a double cannot hold them. */
function micros(ns: string): string {
  const digits = ns.replace('-', '').padStart(4, '0');
  return `${ns.startsWith('-') ? '-' : ''}${digits.slice(0, -3)}.${digits.slice(-3)}`;
}

/**
 * Chrome's JSON, in pieces. Perfetto drops events of one thread that overlap without nesting, so a track gets as many threads as it
 * takes to keep them all.
 */
export async function* chromeTrace(
  context: RunContext,
  described: ExportedTrack[],
  range: TimeRange | undefined,
): AsyncGenerator<string> {
  const { tracks } = context.run;
  const pids = new Map<string, number>();
  let tidCount = 0;
  let currentPlace = -1;
  let text = '{"displayTimeUnit":"ns","traceEvents":[{"ph":"M","name":"tracelane_export","pid":0,"args":{"version":1}}';
  let rows: { pid: number; tid: number; ends: number[] }[] = [];
  const metadata = (name: string, pid: number, tid: number, args: object): void =>
    void (text += `,\n${JSON.stringify({ ph: 'M', name, pid, tid, args })}`);

  function newThread(owner: string): { pid: number; tid: number } {
    if (!pids.has(owner)) metadata('process_name', pids.set(owner, pids.size + 1).size, 0, { name: owner });
    return { pid: pids.get(owner) ?? 0, tid: 1_000_000 + tidCount++ };
  }

  function addRow(place: number): (typeof rows)[number] {
    const track = tracks[place];
    const row = { ...newThread(track.gpu?.label ?? processLabel(context, track.process, track.stored.pid)), ends: [] };
    metadata('thread_name', row.pid, row.tid, { name: [track.stored.section, trackLabel(track)].filter(Boolean).join(' · ') });
    metadata(TRACK_EVENT, row.pid, row.tid, described[place]);
    rows = [...rows.slice(-MOST_TRIED_ROWS), row];
    return row;
  }

  const sql = `${withEvents(tracks)} SELECT place, name, ticks::VARCHAR, start::DOUBLE, duration::DOUBLE, correlation::DOUBLE, thread::DOUBLE, dispatch::DOUBLE, json
    FROM events LEFT JOIN fields USING (segment, fields) WHERE start IS NOT NULL AND ${touches(range)} ORDER BY place, events.start, events.duration DESC`;
  for await (const batch of context.stream<Row>(sql)) {
    for (const [place, name, ticks, start, duration, correlation, thread, dispatch, json] of batch) {
      if (place !== currentPlace) {
        rows = [];
        currentPlace = place;
      }
      const end = start + Math.max(0, duration);
      const nests = ({ ends }: (typeof rows)[number]): boolean => {
        while (ends[ends.length - 1] <= start) ends.pop();
        return !(ends[ends.length - 1] < end);
      };
      const { pid, tid, ends } = rows.find(nests) ?? addRow(place);
      ends.push(end);
      const { stored, segment } = tracks[place];
      const args = [
        correlation > 0 && `"correlation":${correlation}`,
        thread >= 0 && `"thread":${thread}`,
        dispatch >= 0 && dispatch < OWN_DISPATCH_IDS && `"dispatch":${dispatch}`,
        duration < 0 && '"reversed":true',
        json && `"details":${json}`,
      ];
      const role = isGpuWork(stored) ? 'flow_in' : callKinds.includes(stored.kind) && 'flow_out';
      const flow = correlation > 0 && role ? `,"bind_id":${described[place].process * 2 ** 41 + correlation},"${role}":true` : '';
      text += `,\n{"ph":"X","cat":"${stored.kind}","name":${JSON.stringify(segment.names[name])},"pid":${pid},"tid":${tid},"ts":${micros(ticks)},"dur":${micros(String(end - start))}${flow},"args":{${args.filter(Boolean).join()}}}`;
    }
    yield text;
    text = '';
  }
  for (const { described: curve, samples, zeroTicks } of describeCurves(context)) {
    const { pid, tid } = newThread(curve.gpu_label ?? processLabel(context, context.run.processes[curve.process], curve.pid));
    const head = `,\n{"ph":"C","name":${JSON.stringify(curve.curve)},"pid":${pid},"tid":${tid},"ts":`;
    metadata(CURVE_EVENT, pid, tid, curve);
    for (const block of samples.blocks(range)) {
      for (const [time, value] of block)
        text += `${head}${micros(String(zeroTicks + BigInt(Math.round(time))))},"args":{"value":${value}}}`;
      yield text;
      text = '';
    }
  }
  yield `${text}\n]}\n`;
}
