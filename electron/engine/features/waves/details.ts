import { greatest } from 'd3-array';
import type { EventDetails, PlacedEvent } from '../../../../shared/contract/events';
import type { WaveTraceLink } from '../../../../shared/contract/waves';
import type { EventFields } from '../../../../shared/model/fields';
import { instructionClasses } from '../../../../shared/model/instructions';
import type { Run, RunTrack } from '../../capture/runs/model';
import { engineRunKey } from '../../capture/runs/waveTraces';
import { partsOf } from '../../codecs/sqtt/listener';
import { interpolate } from '../../formats/common/waves/clock';
import { engineLabel, unitLabel } from '../../formats/common/waves/waveTracks';
import type { RunContext } from '../../query/context';
import { engineRun, instructionOf } from '../../query/engineRun';
import { toPlaced } from '../../query/placing';
import type { LaneNode } from '../../store/lane';
import type { Segment } from '../../store/segment';

/** The wave that is in a slot at a cycle. */
function waveAt(context: RunContext, place: number, cycle: number): PlacedEvent | undefined {
  const track = context.run.tracks.find(({ legend, places }) => legend?.role === 'waves' && places?.includes(place));
  const lane = track?.places?.indexOf(place) ?? 0;
  const node = track?.lanes[lane].find(cycle, cycle, () => true, -1);
  return track && node && toPlaced(context, track, lane, node);
}

export function slotLabel({ waveDetail }: Segment, engine: number, place: number): string {
  const { unit, simd, slot } = partsOf(place);
  return `${engineLabel(engine)} · ${unitLabel(waveDetail.generation, unit)} · SIMD ${simd} · slot ${slot}`;
}

/** Of a wave, a state or an instruction in the Waves view. */
export function waveDetails(
  context: RunContext,
  { waveTrace, stored }: NonNullable<Run['engine']>,
  track: RunTrack,
  event: PlacedEvent,
): EventDetails {
  const { legend, places = [] } = track;
  const node = track.lanes[event.lane].find(
    event.startNs,
    event.startNs,
    ({ start, row }) => start === event.startNs && row === event.row,
  ) as LaneNode;
  const { line, type } = instructionOf(node.name);
  return {
    event,
    name: legend?.name(node.name) ?? '',
    place: slotLabel(track.segment, stored.number, places[event.lane]),
    file: track.source.name,
    reversed: false,
    correlation: null,
    thread: null,
    dispatch: waveTrace.record.dispatch ?? null,
    fields: {},
    launch: { calls: [], arrows: [], work: [], workCount: 0 },
    launchLatencyNs: null,
    counters: [],
    inWave: {
      role: legend?.role ?? 'waves',
      wave: waveAt(context, places[event.lane], event.startNs) ?? null,
      instruction:
        legend?.role === 'instructions'
          ? { line: line < 0 ? null : line, type: instructionClasses[type], stall: node.row }
          : null,
    },
  };
}

/** From a wave or a dispatch on the timeline to its trace. */
export function waveLinkOf(
  context: RunContext,
  track: RunTrack,
  event: PlacedEvent,
  fields: EventFields,
  dispatch: number,
): WaveTraceLink | undefined {
  const { capture } = context;
  const own = track.process.waveTraces?.find(({ source }) => source === track.source);
  const waveTrace =
    own ?? capture.waveTraces.find(({ tracedIn, record }) => tracedIn === track.process && record.dispatch === dispatch);
  if (!waveTrace || (event.kind !== 'kernel' && !fields.wave)) return undefined;
  if (!own) {
    const busiest = greatest(waveTrace.record.engines, ({ detailedWaves, waves }) => detailedWaves * 2 ** 24 + waves);
    return busiest && { run: engineRunKey(waveTrace, busiest.number) };
  }
  const start = Number(BigInt(event.startTicks) - track.segment.baseTicks);
  const links = waveTrace.source.segment.waveDetail.engines
    .filter(({ number }) => number === (fields.wave?.engine ?? number))
    .map(({ number, clock, slots, cycles }) => {
      const [fromCycle, toCycle] = [start, start + event.durationNs].map((time) =>
        Math.round(interpolate(clock.times, clock.cycles, time)),
      );
      const worth =
        Number(cycles.fromCycle < toCycle && cycles.toCycle > fromCycle) * (1 + Number(slots.some(({ states }) => states)));
      return { run: engineRunKey(waveTrace, number), cycles: { fromCycle, toCycle }, worth };
    });
  const { run: key, cycles } = greatest(links, ({ worth }) => worth) ?? {};
  const run = key && engineRun(capture, key);
  if (!run || !cycles) return undefined;
  return {
    run: key,
    cycles,
    event: fields.wave && waveAt({ ...context, run }, fields.wave.place, (cycles.fromCycle + cycles.toCycle) / 2),
  };
}
