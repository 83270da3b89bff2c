import { group } from 'd3-array';
import type { TimeRange } from '../../../../shared/base/axis';
import type { NameRule } from '../../../../shared/model/nameRules';
import { collectiveNames } from '../../capture/runs/kernelClasses';
import { identityOf, unionOf } from '../../query/bands';
import { perRun } from '../../query/context';
import type { Lane } from '../../store/lane';
import type { LaneIndex } from '../../store/laneIndex';
import type { PageWriter } from '../../store/pages';
import { writeUnion } from '../../store/unionLane';
import { membersOf, type Member } from './members';

function lanesOf({ work }: Member): Lane[] {
  return work.flatMap(({ lanes }) => lanes);
}

function writeOtherWork(rules: NameRule[], { work }: Member, file: PageWriter): Promise<LaneIndex> {
  const collectives = new Map(
    [...group(work, (track) => track.stored.kind === 'kernel' && track.segment).values()].flatMap((same) => {
      const names = new Set(collectiveNames(rules, same[0]));
      return same.flatMap(({ lanes }) => lanes.map((lane) => [lane, names] as const));
    }),
  );
  return writeUnion([...collectives.keys()], file, ({ lane, name }) => !collectives.get(lane)?.has(name));
}

/** For each rank, when it did anything but collectives, and when it did anything. With a GPU to itself, the second is that GPU's busy band. */
export const activityOf = perRun(async (context): Promise<Lane[][]> => {
  const { rules } = context.capture;
  const members = membersOf(context);
  const communicating = members.filter(({ work }) => work.some((track) => collectiveNames(rules, track).length));
  const [others] = await context.derive(['other work', rules, communicating.map(lanesOf).map(identityOf)], async (file) => {
    const written: LaneIndex[] = [];
    for (const member of communicating) written.push(await writeOtherWork(rules, member, file));
    return [written];
  });
  const otherOf = new Map(communicating.map((member, index) => [member, others[index]]));
  const activity: Lane[][] = [];
  for (const member of members) {
    const all = await unionOf(context, lanesOf(member));
    activity.push([otherOf.get(member) ?? all, all]);
  }
  return activity;
});

/** The time that a lane covers in each of some equal buckets. */
export function coveredByBucket(lane: Lane, { fromNs, toNs }: TimeRange, buckets: number): Float64Array {
  const covered = new Float64Array(buckets);
  const widthNs = (toNs - fromNs) / buckets;
  lane.walk(fromNs, toNs, ({ start, end, busy, isEvent }) => {
    const first = Math.floor((start - fromNs) / widthNs);
    const last = Math.floor((end - fromNs) / widthNs);
    if (first === last && first < buckets) covered[first] += busy;
    else if (!isEvent) return 'enter';
    else
      for (let bucket = Math.max(0, first); bucket <= Math.min(last, buckets - 1); bucket++)
        covered[bucket] += Math.min(end, fromNs + (bucket + 1) * widthNs) - Math.max(start, fromNs + bucket * widthNs);
    return 'pass';
  });
  return covered;
}
