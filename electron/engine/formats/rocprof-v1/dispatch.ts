import { bundledCatalogue } from '../common/bundledCatalogue';
import { intervalOf, offsetOfTicks, Remembered } from '../common/intervals';
import { dimensions, kernelTrack } from '../common/rocprofTracks';
import { NO_ID, type Sink } from '../common/sink';

/** A dispatch's values, by the names of rocprof v1's columns. */
export type DispatchValue = (column: string) => unknown;

export const dispatchColumns: ReadonlySet<string> = new Set(
  (
    'Index KernelName gpu-id queue-id queue-index pid tid grd wgr lds scr vgpr arch_vgpr accum_vgpr sgpr wave_size fbar sig obj ' +
    'DispatchNs BeginNs EndNs CompleteNs DurationNs'
  ).split(' '),
);
const fieldColumns = ['grd', 'wgr', 'lds', 'scr', 'vgpr', 'arch_vgpr', 'accum_vgpr', 'sgpr'];

/** Writes the dispatches of the database and of the raw results alike. */
export class Dispatches {
  private readonly sink: Sink;
  private readonly process: number;
  private readonly known = new Remembered<string>();
  private last?: { track: number; dispatch: number };

  constructor(sink: Sink, process: number) {
    this.sink = sink;
    this.process = process;
  }

  add(value: DispatchValue): void {
    const { sink, known } = this;
    const number = (column: string): number | undefined =>
      /^\d+$/.test(String(value(column))) ? Number(value(column)) : undefined;
    const interval = intervalOf(sink, value('BeginNs') ?? 0, value('EndNs') ?? 0);
    this.last = undefined;
    if (!interval) return;
    const [gpu = 0, queue, pid, dispatch = NO_ID] = ['gpu-id', 'queue-id', 'pid', 'Index'].map(number);
    const track = known.get(`track ${gpu} ${queue} ${pid}`, () =>
      sink.track({ ...kernelTrack(this.process, `Node ${gpu}`, queue, undefined), pid }),
    );
    const fields = known.get(fieldColumns.map(value).join(), () => {
      const [grid, workgroup, ldsBytes, scratchBytes, oldVgprs, vgprs = oldVgprs, accumVgprs, sgprs] = fieldColumns.map(number);
      return sink.fields({
        grid: dimensions([grid]),
        workgroup: dimensions([workgroup]),
        ldsBytes,
        scratchBytes,
        vgprs,
        accumVgprs,
        sgprs,
      });
    });
    const waitedNs = number('DispatchNs') ? interval[0] - (offsetOfTicks(sink, value('DispatchNs')) ?? NaN) : NaN;
    const name = sink.name(String(value('KernelName') ?? '').replace(/^"(.*)"$/s, '$1'));
    sink.event(track, name, ...interval, NO_ID, number('tid') ?? NO_ID, dispatch, fields);
    if (waitedNs >= 0) sink.links.launchWait(waitedNs);
    this.last = { track, dispatch };
  }

  /** Of the dispatch that was added last. */
  counter(name: string, value: number): void {
    if (this.last && Number.isFinite(value))
      this.sink.counters.add(this.last.track, this.last.dispatch, bundledCatalogue.spelling(name), value);
  }
}
