import { max, min, sum } from 'd3-array';
import type { RankRow, RanksQuery, RanksReply } from '../../../../shared/contract/ranks';
import { heldWithin } from '../../query/bands';
import type { RunContext } from '../../query/context';
import { afterLateStart, lateStartOf } from '../../query/lateStart';
import { lateStartNote } from '../analysis/doubts/notes';
import { missingRanks } from '../analysis/tallies/health';
import { activityOf, coveredByBucket } from './heat';
import { membersOf } from './members';
import { collectivesOf } from './sequences';
import { mismatchesOf, verdictOf } from './verdict';
import { waitingOf } from './waiting';

/** It keeps a reply under a megabyte. */
const MOST_CELLS = 200_000;

export async function ranks(context: RunContext, query: RanksQuery): Promise<RanksReply> {
  const { run } = context;
  const members = run.info.unit === 'cycles' ? [] : membersOf(context);
  if (members.length < 2)
    return {
      refusal: `This run has kernels from ${members.length ? 'only one' : 'no'} rank. Open the folder that holds the files of all ranks.`,
    };
  const asked = heldWithin(run, query.range) ?? {
    fromNs: min(members, ({ span }) => span.fromNs) ?? 0,
    toNs: max(members, ({ span }) => span.toNs) ?? 0,
  };
  const range = { fromNs: Math.max(0, Math.round(asked.fromNs)), toNs: Math.min(run.spanNs, Math.round(asked.toNs)) };
  if (range.toNs <= range.fromNs) return { refusal: 'The range lies outside the run.' };
  const late = lateStartOf(context);
  const cut = late && afterLateStart(late, range);
  if (cut) range.fromNs = cut.fromNs;
  const [collectives, activity] = await Promise.all([collectivesOf(context), activityOf(context)]);
  const waiting = waitingOf(collectives, range, late?.wait.toNs);

  const buckets = Math.max(1, Math.min(query.buckets, Math.floor(MOST_CELLS / members.length)));
  const heat = {
    buckets,
    busy: new Uint8Array(members.length * buckets),
    communication: new Uint8Array(members.length * buckets),
  };
  const toShare = (ns: number): number => Math.round((255 * ns * buckets) / (range.toNs - range.fromNs));
  const rows = members.map((member, row): RankRow => {
    const { label, rank = null, clock, process, gpu, tracks, span } = member;
    const [busy, active] = activity[row].map((lane) => coveredByBucket(lane, range, buckets));
    heat.busy.set(busy.map(toShare), row * buckets);
    heat.communication.set(
      active.map((ns, bucket) => toShare(ns) - toShare(busy[bucket])),
      row * buckets,
    );
    const busyNs = Math.round(sum(busy));
    const activeNs = Math.round(sum(active));
    return {
      label,
      rank,
      host: clock.info.host,
      pid: process.pid ?? null,
      agent: gpu.id,
      tracks: [...new Set(tracks.map(({ key }) => key))],
      span,
      busyNs,
      communicationNs: activeNs - busyNs,
      idleNs: Math.max(0, Math.min(range.toNs, span.toNs) - Math.max(range.fromNs, span.fromNs) - activeNs),
      ...waiting.of(member),
    };
  });
  const missing = missingRanks(
    context,
    members.flatMap(({ rank }) => rank ?? []),
  );
  return {
    ...verdictOf(rows, waiting.count, collectives.groups.length > 0),
    range,
    rows,
    heat,
    matchedCount: waiting.count,
    collectives: waiting.worst,
    mismatches: [...(missing ? [{ text: missing.text, target: {} }] : []), ...mismatchesOf(collectives, members)],
    notes: [...(late ? [lateStartNote(context, late, cut !== undefined).text] : []), ...collectives.notes],
    clocks: run.clocks.map(({ info }) => info),
  };
}
