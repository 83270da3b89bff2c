import { group, groups, max, min, sum } from 'd3-array';
import { ACTIVITY_TRACK, type TimelineModel, type TrackGroup, type TrackInfo } from '../../../../shared/contract/timeline';
import type { Agent } from '../../../../shared/model/agents';
import type { EventKind } from '../../../../shared/model/events';
import { compareText } from '../../../../shared/model/text';
import { noFolds } from '../../../../shared/time/axis';
import { chooseFolds } from '../../../../shared/time/navigation';
import type { RunTrack } from '../../capture/model';
import { cacheKey } from '../../store/cache';
import { perRun, type RunContext } from '../context';
import { processLabel, trackLabel } from '../labels';
import { bandsOf, longestGaps, recordedWithin } from './bands';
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
  return groups(inOrder, ({ key }) => key).map(([key, same]) => ({
    key,
    kind: same[0].stored.kind,
    label: owner(same[0]) + trackLabel(same[0]),
    laneCount: max(same, ({ lanes }) => lanes.length) ?? 0,
    eventCount: sum(same, ({ stored }) => stored.count),
    isThin: same[0].stored.section !== undefined && same[0].legend?.role !== 'instructions',
  }));
}

/** The groups below a GPU: its sampled curves, and the waves of each shader engine. */
function sectionsOf(context: RunContext, gpu: Agent | undefined, tracks: RunTrack[]): TrackGroup[] {
  const curves = context.run.curves.filter((curve) => curve.gpu === gpu);
  const [curvesIn, tracksIn] = [group(curves, ({ section }) => section), group(tracks, ({ stored }) => stored.section)];
  const isBanded = (label: string): boolean => curvesIn.get(label)?.some(({ isBand }) => isBand) ?? false;
  const labels = [...new Set([...curvesIn.keys(), ...tracksIn.keys()])].filter((label) => label !== undefined);
  const banded = labels.filter(isBanded).toSorted(compareText);
  return [...banded, ...labels.filter((label) => !isBanded(label))].map((label) => {
    const own = (curvesIn.get(label) ?? []).map(({ key, name, max: most, unit, isBand }) => ({
      key,
      name,
      max: most,
      unit,
      isBand,
    }));
    const band = own.find(({ isBand }) => isBand);
    const isFirstOfKind = isBanded(label)
      ? banded.length === 1
      : !own.length || label === curves.find(({ isBand }) => !isBand)?.section;
    return {
      key: band?.key ?? cacheKey(gpu?.id, label).slice(0, 12),
      type: 'section',
      label,
      busyNs: null,
      tracks: toTrackInfos(context, tracksIn.get(label) ?? [], false),
      counters: [],
      curves: own.filter((curve) => curve !== band),
      band,
      startsCollapsed: !isFirstOfKind,
    };
  });
}

export const timeline = perRun(async (context): Promise<TimelineModel> => {
  const { run, capture } = context;
  const bands = await bandsOf(context);
  const drawn = run.tracks.filter(({ lanes }) => lanes.length);
  const { unrecorded, spanNs, hostsUnaligned } = run;
  const common = { run: run.info.key, zeroTicks: String(run.zeroTicks), unit: run.info.unit, spanNs, unrecorded, hostsUnaligned };
  if (run.engine) {
    const { cycles } = run.engine.stored;
    const sections = drawn.length ? sectionsOf(context, undefined, drawn) : [];
    return {
      ...common,
      fromNs: cycles.fromNs,
      recordedNs: spanNs,
      extent: cycles,
      groups: sections,
      idleGpus: [],
      folds: noFolds,
    };
  }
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
        tracks: toTrackInfos(
          context,
          tracks.filter(({ stored }) => !stored.section),
          shared,
        ),
        counters: counterTracksOf(context).get(gpu.id) ?? [],
      },
      ...sectionsOf(context, gpu, tracks),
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
  // Counters are sampled before the first event and after the last.
  edges.push(...run.curves.flatMap(({ parts }) => parts.flatMap((part) => part.edges())));
  const activity = bands.get(ACTIVITY_TRACK);
  return {
    ...common,
    fromNs: 0,
    recordedNs: recordedWithin(run, { fromNs: 0, toNs: spanNs }),
    extent: { fromNs: min(edges) ?? 0, toNs: max(edges) ?? 0 },
    groups: [...gpuGroups, ...processGroups.toSorted((a, b) => compareText(a.label, b.label))],
    idleGpus: gpus.filter((gpu) => !byGpu.has(gpu)).map(({ label }) => label),
    // Nothing is known of an unrecorded stretch, so it must never be folded into an idle one.
    folds: chooseFolds(unrecorded.length || !activity ? unrecorded : longestGaps(activity, spanNs), spanNs),
  };
});
