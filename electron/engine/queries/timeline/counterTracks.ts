import { group, max, rollup } from 'd3-array';
import { LRUCache } from 'lru-cache';
import type { EventRef } from '../../../../shared/contract/events';
import { counterTrackKey, parseCounterTrack, type BucketGrid, type CounterTrackInfo } from '../../../../shared/contract/timeline';
import { compareText } from '../../../../shared/model/text';
import type { Axis, TimeRange } from '../../../../shared/time/axis';
import { perRun, type RunContext } from '../context';
import { joinDispatches } from '../metrics/dispatchValues';

interface Bar extends TimeRange {
  value: number;
  event: EventRef;
}

/** The counters of each GPU, by agent id. */
export const counterTracksOf = perRun(({ run, capture }): Map<string | undefined, CounterTrackInfo[]> => {
  const stored = run.processes.flatMap((process) =>
    process.counters.map((counter) => ({ ...counter.stored, gpu: capture.agents.gpu(process, counter.track.stored.agent)?.id })),
  );
  const tracks = [...group(stored, ({ gpu }) => gpu)].map(([gpu, same]): [string | undefined, CounterTrackInfo[]] => {
    const most = [
      ...rollup(
        same,
        (totals) => max(totals, (one) => one.max) ?? 0,
        ({ name }) => name,
      ),
    ].toSorted(([a], [b]) => compareText(a, b));
    return [gpu, most.map(([name, value]) => ({ key: counterTrackKey(gpu ?? '', name), name, max: value }))];
  });
  return new Map(tracks);
});

const recentBars = perRun(() => new LRUCache<string, Promise<Map<string | undefined, Bar[]>>>({ max: 48 }));

/** A bar for each dispatch on the timeline that has a value. */
async function barsOf(context: RunContext, key: string): Promise<Bar[]> {
  const { gpu, name } = parseCounterTrack(key) ?? {};
  if (name === undefined) return [];
  const recent = recentBars(context);
  const loading =
    recent.get(name) ??
    joinDispatches(context, [name], false).then((dispatches) => {
      const bars = dispatches.flatMap(({ gpu: agent, event, startNs, durationNs, values: [value] }) =>
        event && startNs !== null && value !== null
          ? [{ id: agent?.id, event, value, fromNs: startNs, toNs: startNs + (durationNs ?? 0) }]
          : [],
      );
      return group(bars, ({ id }) => id);
    });
  recent.set(name, loading);
  return (await loading).get(gpu) ?? [];
}

/** For each bucket, the largest value in it as a share of the track's: 1 to 255, or 0 where no dispatch has one. */
export async function counterHeights(
  context: RunContext,
  key: string,
  axis: Axis,
  { fromPosition, bucketNs, bucketCount }: BucketGrid,
): Promise<Uint8Array> {
  const heights = new Uint8Array(bucketCount);
  const most =
    counterTracksOf(context)
      .get(parseCounterTrack(key)?.gpu)
      ?.find((track) => track.key === key)?.max || 1;
  const bucketAt = (ns: number): number => Math.floor((axis.position(ns) - fromPosition) / bucketNs);
  for (const { fromNs, toNs, value } of await barsOf(context, key)) {
    const height = 1 + Math.round(254 * Math.max(0, Math.min(1, value / most)));
    const last = Math.min(bucketCount - 1, bucketAt(toNs));
    for (let bucket = Math.max(0, bucketAt(fromNs)); bucket <= last; bucket++)
      heights[bucket] = Math.max(heights[bucket], height);
  }
  return heights;
}

export async function barsWithin(context: RunContext, key: string, reach: TimeRange): Promise<Bar[]> {
  return (await barsOf(context, key)).filter(({ fromNs, toNs }) => fromNs <= reach.toNs && toNs >= reach.fromNs);
}
