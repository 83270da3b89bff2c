// Estimates how far the clocks of a run's hosts are apart, from the collectives that they take part in together.
import { group, max, median, min } from 'd3-array';
import type { TimeRange } from '../../../../shared/base/axis';
import type { ClockEvidence } from '../../../../shared/model/clocks';
import type { ClockLink, Estimates } from '../../capture/runs/clocks';
import type { RunClock } from '../../capture/runs/model';
import type { RunContext } from '../../query/context';
import { MOST_DRIFT, type Match, type Sequence } from './matching';
import { collectivesOf } from './sequences';

const LEAST_COLLECTIVES = 3;
/** Of the collectives, this share must allow one and the same offset. */
const LEAST_AGREEING = 0.75;
const MOST_SAMPLED = 5000;
/** A host is given up after failing against this many others. */
const MOST_TRIES = 3;

/** What one collective says of an offset. It must lie from `least` to `most`, since no rank ends before the last has begun. */
export interface Sighting {
  atNs: number;
  least: number;
  most: number;
  /** The difference of the ends. */
  likely: number;
}

export interface Fit extends ClockEvidence {
  offsetNs: number;
}

function slopeOf(inOrder: Sighting[]): number {
  const third = Math.floor(inOrder.length / 3);
  const early = inOrder.slice(0, third);
  const late = inOrder.slice(-third);
  const change = (key: 'atNs' | 'likely'): number =>
    Number(median(late, (one) => one[key])) - Number(median(early, (one) => one[key]));
  return third < LEAST_COLLECTIVES ? 0 : Math.max(-MOST_DRIFT, Math.min(MOST_DRIFT, change('likely') / change('atNs') || 0));
}

/** The stretch that the most intervals cover, and how many do. */
function mostCovered(intervals: Pick<Sighting, 'least' | 'most'>[]): { least: number; most: number; count: number } {
  const proper = intervals.filter(({ least, most }) => least <= most);
  const [starts, ends] = (['least', 'most'] as const).map((edge) => Float64Array.from(proper, (one) => one[edge]).toSorted());
  let best = { least: 0, most: 0, count: 0 };
  let ended = 0;
  for (const [index, least] of starts.entries()) {
    while (ends[ended] < least) ended++;
    if (index + 1 - ended > best.count) best = { least, most: ends[ended], count: index + 1 - ended };
  }
  return best;
}

/** The offset in the middle of `span`, with an error that holds for all of it. `preferredNs` is taken if the collectives allow it. */
export function fitOffset(sightings: Sighting[], span: TimeRange, preferredNs?: number): Fit | string {
  if (sightings.length < LEAST_COLLECTIVES)
    return `fewer than ${LEAST_COLLECTIVES} of its collectives match those of another host`;
  const slope = slopeOf(sightings.toSorted((a, b) => a.atNs - b.atNs));
  const middleNs = (span.fromNs + span.toNs) / 2;
  const levelled = sightings.map(({ atNs, least, most, likely }) => {
    const driftNs = slope * (atNs - middleNs);
    return { least: least - driftNs, most: most - driftNs, likely: likely - driftNs };
  });
  const { least, most, count } = mostCovered(levelled);
  if (count < Math.max(LEAST_COLLECTIVES, LEAST_AGREEING * sightings.length))
    return 'its collectives allow no one offset, as when they run in separate groups or a clock jumps';
  const likely = median(levelled, (one) => one.likely) ?? 0;
  const driftNs = (Math.abs(slope) * (span.toNs - span.fromNs)) / 2;
  const isAllowed = preferredNs !== undefined && preferredNs >= least - driftNs && preferredNs <= most + driftNs;
  const offsetNs = isAllowed ? preferredNs : Math.round(Math.max(least, Math.min(most, likely)));
  return {
    offsetNs,
    errorNs: Math.ceil(Math.max(offsetNs - least, most - offsetNs) + driftNs),
    scatterNs: Math.round(median(sightings, (one) => Math.abs(one.likely - offsetNs)) ?? 0),
    collectives: count,
  };
}

/** Of one host's ranks in one collective. */
export function edgesAt(
  matches: Match<Sequence>[],
  at: number,
): { lastStart: number; firstEnd: number; meanEnd: number } | undefined {
  let lastStart = -Infinity;
  let firstEnd = Infinity;
  let meanEnd = 0;
  let count = 0;
  for (const { sequence, shift, isMatched } of matches) {
    if (!isMatched[at]) continue;
    lastStart = Math.max(lastStart, sequence.starts[at + shift]);
    firstEnd = Math.min(firstEnd, sequence.ends[at + shift]);
    meanEnd += (sequence.ends[at + shift] - meanEnd) / ++count;
  }
  return count ? { lastStart, firstEnd, meanEnd } : undefined;
}

function sightingsOf(own: Match<Sequence>[], anchor: Match<Sequence>[]): Sighting[] {
  const sightings: Sighting[] = [];
  const { length } = own[0].isMatched;
  // Not in even steps, which could meet the same collective of each iteration.
  for (let step = 0; step < Math.min(length, MOST_SAMPLED); step++) {
    const at = length > MOST_SAMPLED ? Math.floor(((step * Math.SQRT2) % 1) * length) : step;
    const a = edgesAt(anchor, at);
    const b = edgesAt(own, at);
    if (a && b)
      sightings.push({
        atNs: a.meanEnd,
        least: b.lastStart - a.firstEnd,
        most: b.firstEnd - a.lastStart,
        likely: b.meanEnd - a.meanEnd,
      });
  }
  return sightings;
}

export async function estimateOffsets(context: RunContext): Promise<Estimates> {
  const { clocks, tracks } = context.run;
  const { groups } = await collectivesOf(context);
  const byClock = groups.map(({ matches }) => group(matches, ({ sequence }) => sequence.member.clock));
  const failures = new Map<RunClock, string[]>();

  function link(clock: RunClock, anchor: RunClock): ClockLink | undefined {
    const shared = byClock.flatMap((members) => {
      const own = members.get(clock);
      const other = members.get(anchor);
      return own && other ? [() => sightingsOf(own, other)] : [];
    });
    const failed = failures.get(clock) ?? [];
    if (!shared.length || failed.length >= MOST_TRIES) return undefined;
    const edges = tracks.flatMap(({ process, span, zeroTicks }) =>
      span && anchor.counted.includes(process) ? [Number(span.start - zeroTicks), Number(span.end - zeroTicks)] : [],
    );
    const zeros = clock.zeroTicks - anchor.zeroTicks;
    const fit = fitOffset(
      shared.flatMap((sightings) => sightings()),
      { fromNs: min(edges) ?? 0, toNs: max(edges) ?? 0 },
      clock.isTimeOfDay && anchor.isTimeOfDay ? Number(-zeros) : undefined,
    );
    if (typeof fit === 'string') return void failures.set(clock, [...failed, fit]);
    const { offsetNs, ...evidence } = fit;
    return { host: clock.info.host, against: anchor.info.host, offsetNs: String(zeros + BigInt(offsetNs)), evidence };
  }

  const isMatched = (clock: RunClock): boolean =>
    byClock.some((members) => members.size > 1 && members.get(clock)?.some(({ count }) => count));
  const links: ClockLink[] = [];
  const reached = new Set(clocks.filter(isMatched).slice(0, 1));
  for (const anchor of reached) {
    for (const clock of clocks) {
      const found = reached.has(clock) ? undefined : link(clock, anchor);
      if (!found) continue;
      links.push(found);
      reached.add(clock);
    }
  }
  const whyNot = (clock: RunClock): string =>
    failures.get(clock)?.[0] ??
    (byClock.some((members) => members.has(clock))
      ? 'no collective joins it to the other hosts'
      : 'no collective was recorded that all ranks wait in');
  return {
    links,
    reasons: clocks.filter((clock) => !links.length || !reached.has(clock)).map((clock) => [clock.info.host, whyNot(clock)]),
  };
}
