import type { BusyQuery, GpuBusy } from '../../../../shared/contract/timeline';
import { hasTruePositions } from '../../capture/runs/model';
import { bandsOf, heldWithin, recordedWithin } from '../../query/bands';
import type { RunContext, TrackProvider } from '../../query/context';

export async function busy(context: RunContext, { range }: BusyQuery): Promise<GpuBusy[]> {
  const { run, capture } = context;
  if (!hasTruePositions(run)) return [];
  const bands = await bandsOf(context);
  const { fromNs, toNs } = heldWithin(run, range) ?? { fromNs: 0, toNs: run.spanNs };
  const recordedNs = recordedWithin(run, { fromNs, toNs });
  return capture.agents.of(run.processes).flatMap(({ id, label }) => {
    const busyNs = bands.get(id)?.busyNs(fromNs, toNs);
    return busyNs === undefined ? [] : [{ label, busyNs, share: recordedNs > 0 ? busyNs / recordedNs : 0 }];
  });
}

/** When each GPU was busy. A band is drawn in its group's own row, so it adds none. */
export const bandTracks: TrackProvider = {
  async content(context, ref) {
    const lane = (await bandsOf(context)).get(ref.track);
    return lane && { parts: [{ lane }] };
  },
};
