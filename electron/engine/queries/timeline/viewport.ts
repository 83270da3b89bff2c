import { parseCounterTrack, type LaneSlices, type ViewportQuery, type ViewportReply } from '../../../../shared/contract/timeline';
import { BAND_COLOUR, colourOf, FADED_COLOUR } from '../../../../shared/draw/theme';
import { includesText } from '../../../../shared/model/text';
import { Axis } from '../../../../shared/time/axis';
import type { RunTrack } from '../../capture/model';
import type { Segment } from '../../store/segment';
import type { RunContext } from '../context';
import { labelOf } from '../labels';
import { bandsOf } from './bands';
import { counterHeights } from './counterTracks';
import { slicesOf } from './slices';

/** Colours cost a pass over a name, which can be thousands of characters. */
const knownColours = new WeakMap<Segment, { search: string; colours: Map<number, number> }>();

function colourer(segment: Segment, search: string): (name: number) => number {
  if (knownColours.get(segment)?.search !== search) knownColours.set(segment, { search, colours: new Map() });
  const colours = knownColours.get(segment)?.colours ?? new Map<number, number>();
  return (name) => {
    let colour = colours.get(name);
    if (colour === undefined)
      colours.set(name, (colour = includesText(segment.names[name], search) ? colourOf(segment.names[name]) : FADED_COLOUR));
    return colour;
  };
}

export async function viewport(context: RunContext, { grid, folds, lanes, search }: ViewportQuery): Promise<ViewportReply> {
  const bands = await bandsOf(context);
  const axis = new Axis(folds);
  const names: ViewportReply['names'] = [{ label: '', colour: BAND_COLOUR }];
  const nameIndexes = new Map<string, number>();

  function nameIndex({ segment, stored }: RunTrack, name: number, colour: number): number {
    const key = `${segment.number} ${name}`;
    if (!nameIndexes.has(key))
      nameIndexes.set(key, names.push({ label: labelOf(context, stored.kind, segment.names[name]), colour }) - 1);
    return nameIndexes.get(key) ?? 0;
  }

  const replies = lanes.flatMap((ref): LaneSlices[] => {
    const track = context.run.trackByKey.get(ref.track);
    const lane = track ? track.lanes.at(ref.lane) : bands.get(ref.track);
    if (!lane) return [];
    const slices = slicesOf(lane, axis, grid);
    const colourOfName = track ? colourer(track.segment, search) : (): number => BAND_COLOUR;
    const busy = new Uint8Array(grid.bucketCount);
    const colour = new Uint8Array(grid.bucketCount);
    for (let bucket = 0; bucket < grid.bucketCount; bucket++) {
      if (slices.longest[bucket] < 0) continue;
      busy[bucket] = Math.max(1, Math.min(255, Math.round(slices.busy[bucket] * 255)));
      colour[bucket] = colourOfName(slices.longestName[bucket]);
    }
    const name = Uint32Array.from(slices.name, (id) => (track ? nameIndex(track, id, colourOfName(id)) : 0));
    return [{ ...ref, start: Float32Array.from(slices.start), end: Float32Array.from(slices.end), name, busy, colour }];
  });
  const counters = lanes
    .filter(({ track }) => parseCounterTrack(track))
    .map(async (ref): Promise<LaneSlices> => {
      const colour = new Uint8Array(grid.bucketCount).fill(colourOf(parseCounterTrack(ref.track)?.name ?? ''));
      return {
        ...ref,
        start: new Float32Array(),
        end: new Float32Array(),
        name: new Uint32Array(),
        busy: await counterHeights(context, ref.track, axis, grid),
        colour,
      };
    });
  return { grid, lanes: [...replies, ...(await Promise.all(counters))], names };
}
