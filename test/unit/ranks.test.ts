import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchSequences } from '../../electron/engine/features/ranks/matching';
import { fitOffset } from '../../electron/engine/features/ranks/offsets';
import { sharesAt } from '../../shared/draw/heatMap';
import { parseClockOffset } from '../../shared/model/clocks';
import { describeClocks, formatClockOffset } from '../../shared/present/clocks';
import { COLLECTIVE, simulateJob, writeJob, writePytorchJob, type Job, type JobRank } from '../builders/job';
import { newFolder, open, tracelane, watch } from './harness';

async function ranksOf(ranks: JobRank[], write = writeJob, query = {}) {
  const opened = await open(write(newFolder(), ranks));
  return { ...opened, ...(await opened.ask('ranks', { buckets: 10, ...query })) };
}
const small = (more = {}) => simulateJob({ hosts: 3, ranksPerHost: 2, steps: 60, slowRank: 3, ...more });
const methodsOf = ({ clocks }) => clocks.map(({ method }) => method);
const textsOf = ({ mismatches }) => mismatches.map(({ text }) => text);
const moved = (ranks: JobRank[], ns: (rank: JobRank) => number) =>
  ranks.map((rank) => ({
    ...rank,
    kernels: rank.kernels.map((one) => ({ ...one, from: one.from + ns(rank), to: one.to + ns(rank) })),
  }));

function expectRecovered(clocks, { offsets }: Job) {
  for (const { host, offsetNs, evidence } of clocks.slice(1))
    for (const planted of offsets[host]) expect(Math.abs(Number(offsetNs) - planted)).toBeLessThanOrEqual(evidence.errorNs);
}

test('on 256 ranks and 32 hosts, the planted offsets are recovered within their error, and the slow rank is named', async () => {
  const job = simulateJob({ hosts: 32, ranksPerHost: 8, steps: 40, slowRank: 137, drift: 3e-5 });
  const found = await ranksOf(job.ranks);
  expect(found).toMatchObject({ slow: [137], matchedCount: 40, mismatches: [], problems: [{ code: 'hosts-aligned' }] });
  expect(found.headline).toMatch(/^The slow rank is rank 137 · node17\..*other GPU work takes/);
  expect(methodsOf(found)).toEqual(['reference', ...Array(31).fill('estimated')]);
  expectRecovered(found.clocks, job);
  // The hosts leave a collective within 9 µs of each other, and no wait is over 3.5 ms.
  for (const { host, offsetNs, evidence } of found.clocks.slice(1)) {
    expect(Math.abs(Number(offsetNs) - job.offsets[host][0])).toBeLessThan(12_000);
    expect(evidence.errorNs).toBeLessThan(400_000);
  }
  for (const [rank, { waitingNs }] of found.rows.entries())
    expect(Math.abs(waitingNs - job.waitingNs[rank])).toBeLessThan(40 * 9000);
  const ends = await found.ask('sql', {
    text: `SELECT max(e) - min(e) FROM (SELECT max(end_ns) AS e FROM kernels GROUP BY agent)`,
    offset: 0,
    limit: 1,
  });
  expect(Number(ends.rows[0][0])).toBeLessThan(15_000);
});

test('on one host, waiting, transfer and the heat map are exact, and follow the range', async () => {
  const rank = (number: number, arrival: number): JobRank => ({
    rank: number,
    host: 'n',
    kernels: [0, 1000].flatMap((at) => [
      { name: 'gemm', from: at, to: at + arrival },
      { name: COLLECTIVE, from: at + arrival, to: at + 800 },
    ]),
  });
  const ranks = [rank(0, 200), rank(1, 600), rank(2, 300)];
  const whole = await ranksOf(ranks, writeJob, { buckets: 9 });
  expect(whole.rows).toMatchObject([
    { busyNs: 400, communicationNs: 1200, idleNs: 200, waitingNs: 800, transferNs: 400, lateNs: 0, lastCount: 0 },
    { busyNs: 1200, communicationNs: 400, idleNs: 200, waitingNs: 0, transferNs: 400, lateNs: 600, lastCount: 2 },
    { waitingNs: 600, lateNs: 0 },
  ]);
  expect([1, 2, 4].map((bucket) => Object.values(sharesAt(whole, 2, bucket)).map((share) => share.toFixed(1)))).toEqual([
    ['0.5', '0.5', '0.0'],
    ['0.0', '1.0', '0.0'],
    ['0.0', '0.0', '1.0'],
  ]);
  const part = await whole.ask('ranks', { buckets: 1, range: { fromNs: 900, toNs: 5000 } });
  expect([part.rows[0].idleNs, part.collectives]).toMatchObject([
    100,
    [{ number: 2, last: 'rank 1 · n', startNs: 1600, waitingNs: 233, transferNs: 200 }],
  ]);
  expect((await whole.ask('eventDetails', part.collectives[0].target)).event).toMatchObject({ startNs: 1600, durationNs: 200 });
});

test('no rank is blamed in an even job, and one whose host is late is told from one whose GPU is', async () => {
  expect(await ranksOf(small({ slowRank: undefined, steps: 400 }).ranks)).toMatchObject({
    slow: [],
    headline: expect.stringMatching(/^No rank stands out/),
  });
  const { ranks } = small();
  for (const one of ranks[3].kernels) if (one.name !== COLLECTIVE) one.from += Math.round((one.to - one.from) * 0.21);
  expect((await ranksOf(ranks)).headline).toMatch(/rank 3 · node01.*idle for/);
});

test('sequences that differ are named, and what still fits is used', async () => {
  const job = small({ hosts: 4 });
  const drop = (rank: number, step: number, steps: number) => job.ranks[rank].kernels.splice(5 * step, 5 * steps);
  drop(0, 0, 2);
  drop(2, 20, 40);
  drop(4, 45, 1);
  drop(5, 5, 1);
  job.ranks[7].kernels = job.ranks[7].kernels.filter(({ name }) => name !== COLLECTIVE);
  const found = await ranksOf(job.ranks);
  expect(textsOf(found)).toEqual([
    expect.stringMatching(/^rank 0 · node00 has 58 collectives against the 60 of rank 1 .* begins 2 collectives later\.$/),
    expect.stringMatching(/^rank 2 .* 20 collectives .* ends early\.$/),
    expect.stringMatching(/^rank 4 .* Number 46 does not run at the same time.* 14 of them are left out\.$/),
    expect.stringMatching(/^rank 5 .* only from number 7 on, so before it some are missing/),
    'rank 7 · node03 has no collectives.',
  ]);
  expect(found.slow).toEqual([3]);
  expectRecovered(found.clocks, job);
});

test('a host without collectives, or with those of another job, is never shown as aligned', async () => {
  const job = small({ hosts: 4 });
  const other = simulateJob({ hosts: 4, ranksPerHost: 2, steps: 60, seed: 77 });
  const quiet = job.ranks
    .slice(0, 2)
    .map((rank) => ({ ...rank, kernels: rank.kernels.filter(({ name }) => name !== COLLECTIVE) }));
  const found = await ranksOf([...quiet, ...job.ranks.slice(2, 6), ...other.ranks.slice(6)]);
  expect(found.clocks).toMatchObject([
    { method: 'unaligned', offsetNs: null, why: expect.stringContaining('no collective') },
    { method: 'reference' },
    { method: 'estimated' },
    { method: 'unaligned', offsetNs: null },
  ]);
  expect([describeClocks(found.clocks), found.problems[0].code]).toEqual(['2 hosts are not aligned', 'hosts-unaligned']);
  const picture = await found.ask('screenshot', { content: { view: 'timeline' }, format: 'svg', scale: 1, theme: 'light' });
  expect(Buffer.from(picture.bytes).toString()).toContain('2 hosts are not aligned.');
});

test('PyTorch’s ranks keep their times of day where the collectives allow it, and are shifted where they do not', async () => {
  const job = small();
  const offBy = { node00: 0, node01: 0, node02: 5e6 };
  const found = await ranksOf(
    moved(job.ranks, ({ host }) => offBy[host] - job.offsets[host][0]),
    writePytorchJob,
  );
  expect(methodsOf(found)).toEqual(['reference', 'recorded', 'recorded', 'recorded', 'estimated', 'estimated']);
  expect(found.clocks.map(({ offsetNs }) => Math.round(Number(offsetNs) / 2e4) * 2e4)).toEqual([0, 0, 0, 0, 5e6, 5e6]);
  expect([found.slow, found.collectives[0].operation]).toEqual([[3], 'all-reduce of 4 KiB']);
});

test('process groups are matched apart, broadcasts not at all, and another size is a mismatch', async () => {
  const { ranks } = small({ hosts: 1, ranksPerHost: 4, steps: 12 });
  const found = await ranksOf(ranks, (folder) =>
    writePytorchJob(folder, ranks, (rank, number) => ({
      'Process Group Name': number % 2 ? `pair ${rank >> 1}` : 'all',
      ...(number === 12 && { 'Collective name': 'broadcast' }),
      ...(number === 4 && rank === 2 && { 'In msg nelems': 8 }),
    })),
  );
  expect([found.matchedCount, found.rows.map(({ collectives }) => collectives)]).toEqual([2 * 6 + 5, [11, 11, 10, 11]]);
  expect(textsOf(found)).toEqual([expect.stringContaining('Number 2 is all-reduce of 32 B, but all-reduce of 4 KiB on rank 0')]);
  expect(found.notes).toEqual([expect.stringContaining('4 kernels that broadcast')]);
});

test('an offset set by hand moves its host, is labelled, and goes into a report, which hides the host', async () => {
  const job = small();
  const folder = writeJob(newFolder(), job.ranks);
  const zip = join(newFolder(), 'a.zip');
  const planted = job.offsets.node02[0];
  const option = (ns: number) => ['--offset', `node02=${ns}ns`];
  const firstOf = (...args: string[]) =>
    tracelane(['sql', ...args, '--json', '--query', 'SELECT min(start_ns) AS ns FROM kernels GROUP BY host ORDER BY host'])
      .json()
      .rows.map(({ ns }) => ns);
  const right = firstOf(folder, ...option(planted));
  const late = firstOf(folder, ...option(planted - 7e6));
  expect(late[2] - late[0] - (right[2] - right[0])).toBe(7e6);
  expect(right[2] - right[0]).toBe(
    Math.min(...job.ranks.slice(4).map(({ kernels }) => kernels[0].from)) -
      planted -
      Math.min(...job.ranks.slice(0, 2).map(({ kernels }) => kernels[0].from)),
  );

  tracelane(['report', folder, '-o', zip, '--anonymize', ...option(planted - 7e6)]);
  expect(firstOf(zip)).toEqual(late);
  expect(tracelane(['ranks', zip, '--json']).json()).toMatchObject({
    slow: [3],
    hosts: [
      { host: 'host1' },
      { method: 'estimated', errorNs: expect.any(Number) },
      { method: 'manual', offsetNs: String(planted - 7e6), errorNs: null },
    ],
    ranks: [0, 1, 2, 3, 4, 5].map((rank) => ({ rank })),
  });
  const refusals = ['node02=0', 'node00=1us', 'node9=1us', 'node02=5'].map((text) =>
    tracelane(['ranks', folder, '--offset', text]),
  );
  expect(refusals).toMatchObject(
    [/over a day/, /is the reference/, /no host named/, /with a unit/].map((cause) => ({
      status: 2,
      stderr: expect.stringMatching(cause),
    })),
  );
});

test('a host that lands while the folder is watched is aligned too', async () => {
  const { ranks } = small();
  const folder = writeJob(newFolder(), ranks.slice(0, 4));
  const { engine, latest } = await watch(folder);
  const { newestRun: run } = await engine.request('settled', {});
  writeJob(folder, ranks.slice(4));
  await expect
    .poll(async () => methodsOf(await engine.request('timeline', { run })), { timeout: 20_000 })
    .toEqual(['reference', 'estimated', 'estimated']);
  expect(latest().diagnostics).toMatchObject([{ code: 'hosts-aligned' }]);
});

test('whatever the offset, the drift and the waits, the truth lies within the stated error', () => {
  const collective = fc.record({
    gap: fc.integer({ min: 1e5, max: 1e8 }),
    waits: fc.tuple(fc.nat(1e5), fc.nat(1e5)),
    ends: fc.tuple(fc.nat(4000), fc.nat(4000)),
  });
  fc.assert(
    fc.property(
      fc.array(collective, { minLength: 12, maxLength: 80 }),
      fc.integer(),
      fc.integer({ min: -80, max: 80 }),
      (all, offsetNs, ppm) => {
        let nowNs = 0;
        const trueAt = (ns: number) => offsetNs + ppm * 1e-6 * ns;
        const sightings = all.map(({ gap, waits, ends }) => {
          nowNs += gap;
          const [a, b] = [0, 1].map((host) => ({ start: -waits[host], end: 20_000 + ends[host] }));
          return {
            atNs: nowNs,
            least: trueAt(nowNs) + b.start - a.end,
            most: trueAt(nowNs) + b.end - a.start,
            likely: trueAt(nowNs) + b.end - a.end,
          };
        });
        const fit = fitOffset(sightings, { fromNs: 0, toNs: nowNs });
        for (const ns of [0, nowNs]) expect(Math.abs(fit.offsetNs - trueAt(ns))).toBeLessThanOrEqual(fit.errorNs);
      },
    ),
    { seed: 11, numRuns: 300 },
  );
  const jumping = Array.from({ length: 20 }, (_, at) => ({ atNs: at * 1e6, likely: at < 10 ? 0 : 1e6 })).map((one) => ({
    ...one,
    least: one.likely - 1e4,
    most: one.likely + 1e4,
  }));
  expect(fitOffset(jumping, { fromNs: 0, toNs: 2e7 })).toContain('no one offset');
});

test('wherever a rank’s recording begins and ends, no collective is matched with another', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e6 }), fc.nat(20), fc.nat(20), fc.option(fc.nat(59)), (seed, late, early, skipped) => {
      const sequences = simulateJob({ hosts: 3, ranksPerHost: 1, steps: 60, seed, drift: 5e-5 }).ranks.map(
        ({ host, kernels, rank }) => {
          const steps = [...Array(60).keys()].filter(
            (step) => rank < 2 || (step >= late && step < 60 - early && step !== skipped),
          );
          const own = steps.map((step) => kernels[5 * step + 4]);
          return {
            clock: host,
            steps,
            starts: own.map(({ from }) => from),
            ends: own.map(({ to }) => to),
            kinds: own.map(() => 0),
          };
        },
      );
      const { shift, isMatched, count, sequence } = matchSequences(sequences).matches[2];
      expect([...isMatched.keys()].filter((at) => isMatched[at] && sequence.steps[at + shift] !== at)).toEqual([]);
      if (skipped === null) expect(count).toBe(60 - late - early);
    }),
    { seed: 13, numRuns: 1000 },
  );
});

test('an offset is read back exactly as it is shown', () => {
  fc.assert(
    fc.property(fc.bigInt(-(10n ** 18n), 10n ** 18n), (ns) => parseClockOffset(formatClockOffset(String(ns))) === String(ns)),
    { seed: 1 },
  );
  expect(['-1.5 µs', '2MS', '0', '1,5 ms', '15'].map(parseClockOffset)).toEqual(['-1500', '2000000', '0', undefined, undefined]);
});
