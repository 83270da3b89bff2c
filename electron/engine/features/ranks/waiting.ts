// Divides each matched collective into waiting for its last rank, and what follows.
import { group, quickselect } from 'd3-array';
import type { TimeRange } from '../../../../shared/base/axis';
import type { MatchedCollective, RankRow } from '../../../../shared/contract/ranks';
import { refOf } from '../../query/names';
import type { Match } from './matching';
import type { Member } from './members';
import { edgesAt } from './offsets';
import type { Collectives, RankSequence } from './sequences';

const LISTED = 200;

export type RankWaiting = Pick<RankRow, 'collectives' | 'waitingNs' | 'transferNs' | 'lastCount' | 'lateNs'>;

export interface Waiting {
  of(member: Member): RankWaiting;
  count: number;
  worst: MatchedCollective[];
}

/** On one host, arrivals compare exactly. Across hosts each counts back from the collective's end, so neither offset nor drift matters. */
export function waitingOf(
  { groups, operations, tracks }: Collectives,
  { fromNs, toNs }: TimeRange,
  recordedFromNs = -Infinity,
): Waiting {
  const totals = new Map<Member, RankWaiting>();
  const of = (member: Member): RankWaiting => {
    if (!totals.has(member)) totals.set(member, { collectives: 0, waitingNs: 0, transferNs: 0, lastCount: 0, lateNs: 0 });
    return totals.get(member) as RankWaiting;
  };
  const mostWaited = (some: MatchedCollective[]): MatchedCollective[] =>
    some.toSorted((a, b) => b.waitingNs - a.waitingNs).slice(0, LISTED);
  let worst: MatchedCollective[] = [];
  let count = 0;

  for (const { usual, matches } of groups) {
    const hosts = [...group(matches, ({ sequence }) => sequence.clock).values()];
    for (let at = 0; at < usual.starts.length; at++) {
      if (usual.ends[at] < fromNs || usual.ends[at] > toNs) continue;
      const present: Match<RankSequence>[] = [];
      const arrivals: number[] = [];
      let last = 0;
      for (const host of hosts) {
        const endNs = edgesAt(host, at)?.meanEnd ?? NaN;
        for (const match of host) {
          if (!match.isMatched[at]) continue;
          present.push(match);
          arrivals.push(match.sequence.starts[at + match.shift] - endNs);
          if (arrivals[arrivals.length - 1] > arrivals[last]) last = arrivals.length - 1;
        }
      }
      if (present.length < 2 || present.some(({ sequence, shift }) => sequence.starts[at + shift] < recordedFromNs)) continue;
      const middle = (arrivals.length - 1) >> 1;
      const usualArrival = quickselect([...arrivals], middle)[middle];
      let waitingNs = 0;
      let transferNs = 0;
      for (const [index, { sequence, shift }] of present.entries()) {
        const total = of(sequence.member);
        const lengthNs = sequence.ends[at + shift] - sequence.starts[at + shift];
        const waitedNs = Math.min(lengthNs, Math.round(arrivals[last] - arrivals[index]));
        total.collectives++;
        total.waitingNs += waitedNs;
        total.transferNs += lengthNs - waitedNs;
        total.lateNs += Math.max(0, Math.round(arrivals[index] - usualArrival));
        waitingNs += waitedNs / present.length;
        transferNs += (lengthNs - waitedNs) / present.length;
      }
      const { sequence, shift } = present[last];
      const startNs = sequence.starts[at + shift];
      of(sequence.member).lastCount++;
      count++;
      worst.push({
        number: at + 1,
        operation: operations[usual.kinds[at]],
        ranks: present.length,
        startNs,
        last: sequence.member.label,
        waitingNs: Math.round(waitingNs),
        transferNs: Math.round(transferNs),
        target: { event: refOf(tracks[sequence.places[at + shift]], sequence.rows[at + shift], startNs) },
      });
      if (worst.length > 4 * LISTED) worst = mostWaited(worst);
    }
  }
  return { of, count, worst: mostWaited(worst) };
}
