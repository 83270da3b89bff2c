// Each rank's collective kernels, in the order in which it ran them.
import { sum } from 'd3-array';
import { formatBytes, formatCount, plural } from '../../../../shared/base/text';
import type { EventFields } from '../../../../shared/model/fields';
import { collectiveNames } from '../../capture/runs/kernelClasses';
import type { RunTrack } from '../../capture/runs/model';
import { readableName } from '../../codecs/demangle';
import { perRun } from '../../query/context';
import { withEvents } from '../../query/tables';
import { messageOf } from '../analysis/tallies/collectives';
import { allToAllRows } from './exchanges';
import { matchSequences, type Matching, type Sequence } from './matching';
import { membersOf, type Member } from './members';

/** Over all ranks. They are held in memory. */
const MOST_COLLECTIVES = 4_000_000;
const SEND_OR_RECEIVE = 'send or receive';
/** In these, one rank can be done before another has begun. */
const UNSYNCHRONISED = ['broadcast', 'reduce', SEND_OR_RECEIVE];

export interface RankSequence extends Sequence {
  member: Member;
  /** Indexes into `tracks`. */
  places: number[];
  rows: number[];
}

export interface Collectives {
  tracks: RunTrack[];
  /** What each kind is, in words. */
  operations: string[];
  /** One for each process group. */
  groups: Matching<RankSequence>[];
  /** Whether the capture says which ranks take part in each. */
  knowsGroups: boolean;
  notes: string[];
}

function describe(name: string, json: string | null): { operation: string; group: string; isSynchronised: boolean } {
  const fields = JSON.parse(json ?? '{}') as EventFields;
  const args = new Map(fields.arguments);
  const message = messageOf(readableName(name), fields);
  // The ranks of an all-to-all can send different amounts.
  const size = message?.bytes && message.operation !== 'all-to-all' ? ` of ${formatBytes(message.bytes)}` : '';
  return {
    operation: (message?.operation ?? 'collective') + size,
    group: `${args.get('Process Group Name') ?? ''}${args.get('Process Group Ranks') ?? ''}`,
    isSynchronised: !UNSYNCHRONISED.includes(message?.operation ?? ''),
  };
}

export const collectivesOf = perRun(async (context): Promise<Collectives> => {
  const members = membersOf(context);
  const wanted = members
    .flatMap((member) => member.work.map((track) => ({ member, track, names: collectiveNames(context.capture.rules, track) })))
    .filter(({ names }) => names.length);
  const tracks = wanted.map(({ track }) => track);
  if (!wanted.length) return { tracks, operations: [], groups: [], knowsGroups: false, notes: [] };
  const pairs = wanted.flatMap(({ names }, place) => names.map((name) => `(${place}, ${name})`));
  const chosen = `${withEvents(tracks)}, chosen AS NOT MATERIALIZED (
    SELECT * REPLACE (coalesce(fields, 0) AS fields) FROM events SEMI JOIN (VALUES ${pairs.join()}) t(place, name) USING (place, name) WHERE duration >= 0)`;
  const found = await context.lastingSql<{ place: number; name: number; id: number; json: string | null; count: number }>(
    `${chosen} SELECT place, name::DOUBLE AS name, fields::DOUBLE AS id, json, count(*)::DOUBLE AS count FROM chosen LEFT JOIN fields USING (segment, fields) GROUP BY ALL`,
  );
  const described = found.map((one) => ({ ...one, ...describe(tracks[one.place].segment.names[one.name], one.json) }));
  const knowsGroups = described.some(({ group }) => group);

  const exchanges = described.some(({ operation }) => operation.startsWith(SEND_OR_RECEIVE))
    ? await allToAllRows(context)
    : undefined;

  const kinds = new Map<string, number>();
  const groups = new Map<string, Map<Member, RankSequence>>();
  const slots = tracks.map(() => new Map<number, Map<number, { sequence: RankSequence; kind: number; only?: Set<number> }>>());
  for (const { place, name, id, isSynchronised, ...stated } of described) {
    const { member, track } = wanted[place];
    const only = stated.operation.startsWith(SEND_OR_RECEIVE) ? exchanges?.get(track) : undefined;
    if ((!isSynchronised && !only) || (knowsGroups && !stated.group)) continue;
    const operation = only ? 'all-to-all' : stated.operation;
    const group = member.job + stated.group;
    const own = groups.get(group) ?? new Map<Member, RankSequence>();
    const sequence = own.get(member) ?? { member, clock: member.clock, starts: [], ends: [], kinds: [], places: [], rows: [] };
    groups.set(group, own.set(member, sequence));
    if (!kinds.has(operation)) kinds.set(operation, kinds.size);
    slots[place].set(name, (slots[place].get(name) ?? new Map()).set(id, { sequence, kind: kinds.get(operation), only }));
  }

  const most = Math.floor(
    MOST_COLLECTIVES /
      Math.max(
        1,
        sum(groups.values(), ({ size }) => size),
      ),
  );
  let isCut = false;
  let exchangeCount = 0;
  const inOrder = `${chosen} SELECT COLUMNS(*)::DOUBLE FROM (SELECT start, duration, place, row, name, fields FROM chosen ORDER BY 1, 3, 4)`;
  for await (const [starts, durations, places, rows, names, ids] of context.lasting.columns(inOrder)) {
    for (let at = 0; at < starts.length; at++) {
      const slot = slots[places[at]].get(names[at])?.get(ids[at]);
      if (!slot || (slot.only && !slot.only.has(rows[at]))) continue;
      if (slot.only) exchangeCount++;
      const { sequence, kind } = slot;
      isCut ||= sequence.starts.length === most;
      if (sequence.starts.length === most) continue;
      sequence.starts.push(starts[at]);
      sequence.ends.push(starts[at] + durations[at]);
      sequence.kinds.push(kind);
      sequence.places.push(places[at]);
      sequence.rows.push(rows[at]);
    }
  }

  const oneWay = sum(described, ({ isSynchronised, count }) => (isSynchronised ? 0 : count)) - exchangeCount;
  const homeless = sum(described, ({ isSynchronised, group, count }) => (isSynchronised && knowsGroups && !group ? count : 0));
  const notes = [
    oneWay > 0 && `Not matched: ${plural(oneWay, 'kernel')} that broadcast, reduce, send or receive, where not every rank waits.`,
    homeless > 0 && `Not matched: ${plural(homeless, 'collective kernel')} without a recorded process group.`,
    isCut && `Only the first ${formatCount(most)} collectives of each rank in a group are matched.`,
    !knowsGroups && 'The capture records no process groups, so all ranks of a job are taken for one group.',
  ];
  const order = new Map(members.map((member, index) => [member, index]));
  const byRank = (a: RankSequence, b: RankSequence): number => Number(order.get(a.member)) - Number(order.get(b.member));
  return {
    tracks,
    operations: [...kinds.keys()],
    groups: [...groups.keys()]
      .toSorted()
      .map((group) => matchSequences([...(groups.get(group)?.values() ?? [])].toSorted(byRank))),
    knowsGroups,
    notes: notes.filter((text) => text !== false),
  };
});
