import type { Cells } from '../common/cells';
import type { Ranges } from '../common/ranges';
import { callTrack, sampleFields } from '../common/rocprofTracks';
import { SampledDispatches } from '../common/sampledDispatches';
import { NO_ID, type EventSink, type Sink } from '../common/sink';
import type { Field } from './layouts';

export function processOf(cells: Cells<Field>, sink: EventSink): number {
  return sink.process({ guid: cells.text('guid').trim().toLowerCase() || undefined });
}

/** Each instance of a streamed counter is a curve. */
export function streamedRows(cells: Cells<Field>, sink: Sink): () => void {
  const curves = new Map<string, number>();
  const curveOfRow = cells.memo(['guid', 'agent', 'counter'], () => {
    const curve = {
      process: processOf(cells, sink),
      agent: cells.agent('agent'),
      section: 'Counters',
      name: cells.text('counter').trim(),
    };
    const key = JSON.stringify(curve);
    if (!curves.has(key) && !cells.fault) curves.set(key, sink.curves.series(curve));
    return curves.get(key) ?? NO_ID;
  });
  return () => {
    const curve = curveOfRow();
    const value = cells.decimal(cells.columns.value, 'the row');
    cells.readInterval();
    if (!cells.fault) sink.curves.sample(curve, cells.start, value);
  };
}

/** A sample is no event: it says only where one wave was at one instant. */
export function pcSampleRows(cells: Cells<Field>, sink: Sink, sampled: SampledDispatches): () => void {
  sink.process({});
  const fieldsOfRow = cells.memo(['instruction', 'comment', 'issued', 'stallReason'], () => {
    const reason = cells.text('stallReason');
    return sink.fields(sampleFields(cells.text('instruction'), cells.text('comment'), cells.optional('issued') === 1, reason));
  });
  return () => {
    const dispatch = cells.integer(cells.columns.dispatch);
    const fields = fieldsOfRow();
    const isTimed = cells.columns.start >= 0;
    if (isTimed && !cells.fault) cells.readInterval();
    if (cells.fault) return;
    sink.waves.pcSample(dispatch, fields);
    if (isTimed) sampled.add(dispatch, cells.start);
  };
}

/** rocprofv2 says of a marker's row neither its thread nor whether it is a mark, a push or a pop. An end has no message. */
export function v2MarkerRows(cells: Cells<Field>, sink: Sink, ranges: Ranges): () => void {
  const track = sink.track(callTrack(sink.process({}), 'marker', undefined, undefined));
  return () => {
    const id = cells.integer(cells.columns.rangeId);
    const message = cells.text('message');
    cells.readInterval();
    if (cells.fault) return;
    if (message) ranges.begin(String(id), { track, name: sink.name(message), start: cells.start, thread: NO_ID });
    else ranges.end(String(id), cells.start);
  };
}

export const UNPAIRED_V2_MARKERS =
  'Beginnings and ends of ranges do not match. rocprofv2 writes a mark like a push, so a mark can have taken the end of the range around it.';

export function statisticsRows(cells: Cells<Field>, sink: Sink): () => void {
  return () => {
    const calls = cells.required('calls');
    const totalNs = cells.required('total');
    const minNs = cells.optional('min') ?? null;
    const maxNs = cells.optional('max') ?? null;
    const name = cells.text('name');
    // A spreadsheet's own sum is no kernel.
    if (!cells.fault && !/^\s*(grand )?(total|sum):?\s*$/i.test(name)) sink.about.total({ name, calls, totalNs, minNs, maxNs });
  };
}
