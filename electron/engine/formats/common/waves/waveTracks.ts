import type { EventKind } from '../../../../../shared/model/events';
import type { Generation } from '../../../codecs/sqtt/listener';
import { NO_FIELDS, NO_ID, type Sink } from '../sink';

export function engineLabel(number: number): string {
  return `Shader engine ${number}`;
}

export function unitLabel(generation: Generation, unit: number): string {
  if (generation !== 'gfx9') return `SA ${unit >> 4} · WGP ${unit & 15}`;
  return unit < 16 ? `CU ${unit}` : `SH 1 · CU ${unit & 15}`;
}

/** The tracks of a trace's one GPU. */
export class WaveTracks {
  readonly sink: Sink;
  readonly owner: { process: number; agent: string };

  constructor(sink: Sink, gpu: { number: number; arch?: string; product?: string }) {
    const process = sink.process({});
    this.sink = sink;
    this.owner = { process, agent: 'GPU 0' };
    const { number, arch = '', product = '' } = gpu;
    sink.about.agent({
      process,
      nodeId: number,
      logicalId: number,
      type: 'GPU',
      name: arch,
      product,
      hardware: {},
      labelled: true,
    });
  }

  track(kind: EventKind, label: string, section?: string): number {
    return this.sink.track({ ...this.owner, kind, label, section });
  }

  add(track: number, name: string, start: number, duration: number, fields = NO_FIELDS, dispatch = NO_ID): void {
    this.sink.event(track, this.sink.name(name), start, duration, NO_ID, NO_ID, dispatch, fields);
  }
}
