import { Axis } from '../../../../shared/base/axis';
import type { LaneRef, LaneSlices, ViewportQuery, ViewportReply } from '../../../../shared/contract/timeline';
import { BAND_COLOUR, colourOf, FADED_COLOUR } from '../../../../shared/draw/theme';
import type { Legend, RunTrack } from '../../capture/runs/model';
import { nameMatcher } from '../../codecs/demangle';
import type { RunContext } from '../../query/context';
import { eventLabel } from '../../query/labels';
import { firstAnswer } from '../../query/trackProvider';
import type { Lane } from '../../store/lane';
import type { Segment } from '../../store/segment';
import { searchedRole } from '../waves/search';
import { newBuckets, slicesOf, type Buckets } from './slices';

/** Colours cost a pass over a name, which can be thousands of characters. */
const knownColours = new WeakMap<Segment | Legend, { search: string; colours: number[] }>();

function colourer({ segment, legend }: RunTrack, search: string): (name: number) => number {
  const owner = legend ?? segment;
  if (knownColours.get(owner)?.search !== search) knownColours.set(owner, { search, colours: [] });
  const colours = knownColours.get(owner)?.colours ?? [];
  const matches = nameMatcher(search);
  const colourFor = (name: number): number => {
    const text = legend ? legend.name(name) : segment.names[name];
    return !search || matches(text) ? (legend?.colour(name) ?? colourOf(text)) : FADED_COLOUR;
  };
  return (name) => (colours[name] ??= colourFor(name));
}

function addBars(
  { busy, longest, longestName }: Buckets,
  colourOfName: (name: number) => number,
  heights: Uint8Array,
  colours: Uint8Array,
): void {
  for (let bucket = 0; bucket < heights.length; bucket++) {
    if (longest[bucket] < 0) continue;
    heights[bucket] = Math.max(1, Math.min(255, heights[bucket] + ((busy[bucket] * 255 + 0.5) | 0)));
    colours[bucket] = colourOfName(longestName[bucket]);
  }
}

function barsOnly(ref: LaneRef, busy: Uint8Array, colour: number): LaneSlices {
  const start = new Float32Array();
  const end = new Float32Array();
  const name = new Uint32Array();
  return { ...ref, start, end, name, busy, colour: new Uint8Array(busy.length).fill(colour) };
}

export async function viewport(context: RunContext, { grid, folds, lanes, search }: ViewportQuery): Promise<ViewportReply> {
  const { run } = context;
  const axis = new Axis(folds);
  const [fromNs, toNs] = [0, grid.bucketCount].map((bucket) => axis.time(grid.fromPosition + bucket * grid.bucketNs));
  const searched = run.engine && searchedRole(run);
  const names: ViewportReply['names'] = [{ label: '', colour: BAND_COLOUR }];
  const buckets = newBuckets(grid.bucketCount);
  const nameIndexes = new Map<string, number>();

  function nameIndex(track: RunTrack, name: number, colour: number): number {
    const key = `${track.legend?.role ?? track.segment.number} ${name}`;
    if (!nameIndexes.has(key)) nameIndexes.set(key, names.push({ label: eventLabel(context, track, name), colour }) - 1);
    return nameIndexes.get(key) ?? 0;
  }

  function eventsOf(ref: LaneRef, parts: { lane: Lane; track?: RunTrack }[]): LaneSlices {
    const busy = new Uint8Array(grid.bucketCount);
    const colour = new Uint8Array(grid.bucketCount);
    const start: number[] = [];
    const end: number[] = [];
    const name: number[] = [];
    for (const { lane, track } of parts) {
      const slices = slicesOf(lane, axis, grid, buckets);
      const colourOfName = track ? colourer(track, track.legend?.role === searched ? search : '') : (): number => BAND_COLOUR;
      addBars(slices, colourOfName, busy, colour);
      start.push(...slices.start);
      end.push(...slices.end);
      name.push(...slices.name.map((id) => (track ? nameIndex(track, id, colourOfName(id)) : 0)));
    }
    return { ...ref, start: Float32Array.from(start), end: Float32Array.from(end), name: Uint32Array.from(name), busy, colour };
  }

  const shown = { axis, grid, fromNs, toNs };
  const contents = await Promise.all(
    lanes.map((ref) => firstAnswer(context.trackProviders, (provider) => provider.content?.(context, ref, shown))),
  );
  const slices = lanes.flatMap((ref, index) => {
    const content = contents[index];
    if (!content) return [];
    return 'parts' in content ? eventsOf(ref, content.parts) : barsOnly(ref, content.heights, content.colour);
  });
  return { grid, lanes: slices, names };
}
