import { group, groups, max, min } from 'd3-array';
import { ACTIVITY_TRACK, type TimelineModel, type TrackGroup, type TrackInfo } from '../../../../shared/contract/timeline';
import type { EventKind } from '../../../../shared/model/events';
import { compareText } from '../../../../shared/model/text';
import { chooseFolds } from '../../../../shared/time/navigation';
import type { RunTrack } from '../../capture/model';
import { cacheKey } from '../../store/cache';
import { perRun, type RunContext } from '../context';
import { processLabel, trackLabel } from '../labels';
import { bandsOf, longestGaps } from './bands';
import { counterTracksOf } from './counterTracks';

/** Top to bottom; on a thread, each layer lies above the one that it calls. */
const stacking: EventKind[] = ['kernel', 'wave', 'copy', 'scratch', 'marker', 'cpu', 'rccl', 'other', 'hip', 'hsa', 'allocation'];

function toTrackInfos(context: RunContext, tracks: RunTrack[], shared: boolean): TrackInfo[] {
  const owner = (track: RunTrack): string =>
    shared ? `${processLabel(context, track.process, undefined).replace(/^.*process /, '')} · ` : '';
  const thread = ({ stored }: RunTrack): number => stored.thread ?? Number.MAX_SAFE_INTEGER;
  const inOrder = tracks.toSorted(
    (a, b) =>
      thread(a) - thread(b) ||
      compareText(owner(a), owner(b)) ||
      stacking.indexOf(a.stored.kind) - stacking.indexOf(b.stored.kind) ||
      compareText(a.stored.label, b.stored.label),
  );
  return inOrder.map((track) => ({
    key: track.key,
    kind: track.stored.kind,
    label: owner(track) + trackLabel(track),
    laneCount: track.lanes.length,
    eventCount: track.stored.count,
  }));
}

export const timeline = perRun(async (context): Promise<TimelineModel> => {
  const { run, capture } = context;
  const bands = await bandsOf(context);
  const drawn = run.tracks.filter(({ lanes }) => lanes.length);
  const byGpu = group(drawn, ({ gpu }) => gpu);
  const gpus = capture.agents.of(run.processes);

  const gpuGroups = gpus.flatMap((gpu): TrackGroup[] => {
    const tracks = byGpu.get(gpu);
    if (!tracks) return [];
    const shared = new Set(tracks.map(({ process }) => process)).size > 1;
    return [
      {
        key: gpu.id,
        type: 'gpu',
        label: gpu.label,
        busyNs: bands.get(gpu.id)?.busyNs() ?? 0,
        tracks: toTrackInfos(context, tracks, shared),
        counters: counterTracksOf(context).get(gpu.id) ?? [],
      },
    ];
  });
  const processGroups = groups(
    byGpu.get(undefined) ?? [],
    ({ process }) => process,
    ({ stored, process }) => stored.pid ?? process.pid,
  ).flatMap(([process, byPid]) =>
    byPid.map(([pid, tracks]): TrackGroup => ({
      key: cacheKey(process.folder, process.prefix, pid).slice(0, 12),
      type: 'process',
      label: processLabel(context, process, pid),
      busyNs: null,
      counters: [],
      tracks: toTrackInfos(context, tracks, false),
    })),
  );

  const edges = drawn.flatMap(({ extent, zeroTicks }) =>
    extent ? [Number(extent.start - zeroTicks), Number(extent.end - zeroTicks)] : [],
  );
  const activity = bands.get(ACTIVITY_TRACK);
  return {
    run: run.info.key,
    zeroTicks: String(run.zeroTicks),
    spanNs: run.spanNs,
    extent: { fromNs: min(edges) ?? 0, toNs: max(edges) ?? 0 },
    groups: [...gpuGroups, ...processGroups.toSorted((a, b) => compareText(a.label, b.label))],
    idleGpus: gpus.filter((gpu) => !byGpu.has(gpu)).map(({ label }) => label),
    folds: chooseFolds(activity ? longestGaps(activity, run.spanNs) : [], run.spanNs),
    hostsUnaligned: run.hostsUnaligned,
  };
});
