import type { TimeRange } from '../../../../shared/base/axis';
import { NO_ID, type EventSink } from './sink';

/** Gives PC samples a timeline of their own, for a process that has no kernel trace: each dispatch lasts from its first sample to its last. */
export class SampledDispatches {
  private readonly sink: EventSink;
  private readonly spans = new Map<number, TimeRange>();

  constructor(sink: EventSink) {
    this.sink = sink;
  }

  add(dispatch: number, time: number): void {
    if (Number.isNaN(time)) return;
    const { fromNs = time, toNs = time } = this.spans.get(dispatch) ?? {};
    this.spans.set(dispatch, { fromNs: Math.min(fromNs, time), toNs: Math.max(toNs, time) });
  }

  finish(): void {
    const { sink, spans } = this;
    if (!spans.size) return;
    const track = sink.track({ process: sink.process({}), kind: 'other', label: 'sampled dispatches', fromSamples: true });
    const name = sink.name('sampled dispatch');
    const fields = sink.fields({
      note: 'It lasts from its first PC sample to its last. Record with --kernel-trace for its name and times.',
    });
    for (const [dispatch, { fromNs, toNs }] of spans)
      sink.event(track, name, fromNs, toNs - fromNs, NO_ID, NO_ID, dispatch, fields);
  }
}
