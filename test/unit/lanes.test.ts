import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashOf } from '../../electron/engine/codecs/hash';
import { longestGaps } from '../../electron/engine/features/timeline/longestGaps';
import { slicesOf } from '../../electron/engine/features/timeline/slices';
import { Batch, eventColumns } from '../../electron/engine/import/batch';
import { LaneBuilder } from '../../electron/engine/import/laneBuilder';
import { OpenScopes, outerFirst, toArray } from '../../electron/engine/query/openScopes';
import { Cache } from '../../electron/engine/store/cache';
import { derivedLanes } from '../../electron/engine/store/derivedLanes';
import { Lane } from '../../electron/engine/store/lane';
import { LaneSeeker } from '../../electron/engine/store/laneSeeker';
import { PageWriter } from '../../electron/engine/store/pages';
import { writeUnion } from '../../electron/engine/store/unionLane';
import { Axis } from '../../shared/base/axis';
import { cacheFolder, newFolder } from './harness';

type Interval = [start: number, length: number];

function build(intervals: Interval[], batchRows: number): Lane[] {
  const folder = newFolder();
  const builder = new LaneBuilder(join(folder, 'spill'));
  for (let first = 0; first < intervals.length; first += batchRows) {
    const batch = new Batch(eventColumns);
    for (const [start, length] of intervals.slice(first, first + batchRows)) {
      const at = batch.addRow();
      batch.columns.start[at] = start;
      batch.columns.duration[at] = length;
    }
    builder.add(batch, first, 1);
  }
  const file = new PageWriter(join(folder, 'lanes'));
  const indexes = builder.writeTrack(0, file);
  file.close();
  builder.close();
  return indexes.map((index) => new Lane(join(folder, 'lanes'), index, 0));
}

function eventsOf(lane: Lane) {
  const events = [];
  lane.walk(-Infinity, Infinity, (node) => (node.isEvent && events.push({ ...node }), 'enter'));
  return events;
}

/** Which nanoseconds are covered, the slow way. */
function coverage(intervals: Interval[]): Uint8Array {
  const covered = new Uint8Array(SPAN + 400);
  for (const [start, length] of intervals) covered.fill(1, start, start + length);
  return covered;
}

const SPAN = 5000;
const count = (covered: Uint8Array, from: number, to: number) =>
  covered.subarray(from, to).reduce((total, one) => total + one, 0);
const intervals = fc.array(fc.tuple(fc.nat(SPAN), fc.oneof({ weight: 6, arbitrary: fc.nat(6) }, fc.nat(300))), {
  minLength: 1,
  maxLength: 400,
  size: 'max',
});
const batchRows = fc.integer({ min: 7, max: 500 });

test('every event is in exactly one lane, the first that is free, and none hides another', () => {
  fc.assert(
    fc.property(intervals, batchRows, (input, rows) => {
      const laneEnds: number[] = [];
      const expected: number[][][] = [];
      for (const [start, length, row] of input.map((one, at) => [...one, at]).toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
        const lane = [...laneEnds, -1].findIndex((end) => end <= start);
        laneEnds[lane] = start + Math.max(1, length);
        (expected[lane] ??= []).push([start, start + length, row]);
      }
      expect(build(input, rows).map((lane) => eventsOf(lane).map(({ start, end, row }) => [start, end, row]))).toEqual(expected);
    }),
  );
});

test('the union of lanes gives the busy time of any range, and the gaps', async () => {
  await fc.assert(
    fc.asyncProperty(intervals, fc.nat(SPAN), fc.nat(SPAN), async (input, a, b) => {
      const lasting = input.map(([start, length]): Interval => [start, length + 1]);
      const [[lane]] = await derivedLanes(new Cache(cacheFolder), hashOf(lasting), async (file) => [
        [await writeUnion(build(lasting, 100), file)],
      ]);
      const covered = coverage(lasting);
      expect(lane.busyNs(Math.min(a, b), Math.max(a, b))).toBe(count(covered, Math.min(a, b), Math.max(a, b)));
      const gaps = [...covered.join('').matchAll(/0+/g)].map((match) => ({
        fromNs: match.index,
        toNs: match.index + match[0].length,
      }));
      expect(longestGaps(lane, covered.length)).toEqual(gaps);
    }),
    { numRuns: 60 },
  );
});

test('at any zoom a bucket shows something exactly if an event touches it, and the busy time adds up', () => {
  fc.assert(
    fc.property(intervals, fc.integer({ min: 1, max: 2000 }), (input, bucketNs) => {
      const [lane] = build(input, 500);
      const bucketCount = Math.ceil((SPAN + 400) / bucketNs) + 1;
      const slices = slicesOf(lane, new Axis(), { fromPosition: -0.5, bucketNs, bucketCount });
      const events = eventsOf(lane);
      const narrow = events.filter(({ start, end }) => (end + 0.5) / bucketNs - (start + 0.5) / bucketNs < 1);
      const touched = new Set(narrow.flatMap(({ start, end }) => [start, end].map((ns) => Math.floor((ns + 0.5) / bucketNs))));
      expect(new Set([...slices.longest.keys()].filter((bucket) => slices.longest[bucket] >= 0))).toEqual(touched);
      const drawn = [...slices.busy, ...slices.start.map((start, at) => slices.end[at] - start)].reduce((a, b) => a + b);
      expect(drawn * bucketNs).toBeCloseTo(
        events.reduce((total, { busy }) => total + busy, 0),
        5,
      );
    }),
  );
});

test.each([8, 9, 1024, 1025, 8192, 8193, 70_001])(
  'a lane of %i events is whole across page edges, and a zoomed-out look reads little of it',
  (length) => {
    const [lane] = build(
      Array.from({ length }, (_, row): Interval => [(length - 1 - row) * 10, 3]),
      30_000,
    );
    expect(eventsOf(lane).map(({ start }) => start)).toEqual(Array.from({ length }, (_, at) => at * 10));
    expect(lane.busyNs(1, Infinity)).toBe(3 * length - 1);
    expect(lane.find(-Infinity, Infinity, () => true, -1)?.row).toBe(0);
    let visits = 0;
    lane.walk(-Infinity, Infinity, ({ start, end }) => (visits++, end - start > length / 10 ? 'enter' : 'pass'));
    expect(visits).toBeLessThan(1300);
  },
);

test('the longest gaps are found among many more', async () => {
  const starts = [0];
  for (let at = 1; at < 9000; at++) starts.push(starts[at - 1] + 2 + ((at * 7919) % 9001));
  const [lane] = build(
    starts.map((start): Interval => [start, 1]),
    9000,
  );
  const longest = (lengths: number[]) => lengths.toSorted((a, b) => b - a).slice(0, 1000);
  expect(longest(longestGaps(lane, starts.at(-1)! + 1).map(({ fromNs, toNs }) => toNs - fromNs))).toEqual(
    longest(starts.slice(1).map((start, at) => start - starts[at] - 1)),
  );
});

test('each summary, on every level, equals the events below it', () => {
  fc.assert(
    fc.property(intervals, (input) => {
      const [lane] = build(input, 70);
      const events = eventsOf(lane);
      let passed = 0;
      lane.walk(-Infinity, Infinity, (node) => {
        const below = events.slice(passed, passed + node.count);
        const longest = below.reduce((a, b) => (b.busy > a.busy ? b : a));
        expect({ ...node, isEvent: true }).toEqual({
          ...longest,
          count: below.length,
          start: below[0].start,
          end: below.at(-1).end,
          busy: below.reduce((total, { busy }) => total + busy, 0),
          longestGap: Math.max(0, ...below.slice(1).map(({ start }, index) => start - below[index].end)),
        });
        passed += Number(node.isEvent);
        return 'enter';
      });
      expect(passed).toBe(lane.index.count);
    }),
  );
});

test('the open scopes are those that a look at every lane finds, wherever the time jumps', () => {
  const spans = fc.array(fc.tuple(fc.nat(100), fc.nat(40)), { maxLength: 60, size: 'max' });
  const rowsOf = (lanes: LaneSeeker[]) => lanes.map(({ row }) => row);
  fc.assert(
    fc.property(spans, fc.array(fc.nat(150), { maxLength: 80, size: 'max' }), fc.boolean(), (intervals, times, isInOrder) => {
      const lanes = build(intervals, 100);
      const [own, plain] = [0, 1].map(() => lanes.map((lane) => new LaneSeeker(lane)));
      const scopes = new OpenScopes(own);
      for (const ns of isInOrder ? times.toSorted((a, b) => a - b) : times)
        expect(rowsOf(toArray(scopes.moveTo(ns)))).toEqual(rowsOf(plain.filter((lane) => lane.covers(ns)).sort(outerFirst)));
    }),
  );
});
