import * as z from 'zod';
import { eventKinds, trackRoles } from '../../../../shared/model/events';
import type { Dialect, TrackRecord } from '../../store/manifest';
import { HOST_COPIES } from './rocprofTracks';
import type { Sink } from './sink';

// How Tracelane's own exports describe a track and an event's details. The exporter and the readers of all three formats use this.

const text = z.string().optional().catch(undefined);
const number = z.number().optional().catch(undefined);

const exportedOwner = z.object({
  process: z.number().catch(0),
  host: text,
  pid: number,
  rank: number,
  gpu: text,
  gpu_arch: text,
  gpu_name: text,
  gpu_label: text,
  gpu_node: number,
});
export type ExportedOwner = z.infer<typeof exportedOwner>;

const exportedCurve = exportedOwner.extend({ curve: z.string(), unit: text, section: z.string().catch('') });
export type ExportedCurve = z.infer<typeof exportedCurve>;

const exportedTrack = exportedOwner.extend({
  kind: z.enum(eventKinds),
  track: z.string().catch(''),
  thread: number,
  role: z.enum(trackRoles).optional().catch(undefined),
  section: text,
});
export type ExportedTrack = z.infer<typeof exportedTrack>;

export const exportDialect: Dialect = { id: 'export', title: 'Tracelane export' };
/** The name of the metadata event that describes a track in Chrome's format. */
export const TRACK_EVENT = 'tracelane_track';
export const CURVE_EVENT = 'tracelane_curve';

export class ExportedTracks {
  private readonly sink: Sink;
  private readonly gpus = new Map<string, string>();

  constructor(sink: Sink) {
    this.sink = sink;
  }

  /** Nothing if the description is not one. */
  trackOf(description: unknown): number | undefined {
    const { data } = exportedTrack.safeParse(description);
    if (!data) return undefined;
    const { kind, track: label, thread, role, section } = data;
    // An export has no column for it.
    const isOnHost = label === HOST_COPIES || undefined;
    return this.sink.track({ ...this.ownerOf(data), kind, label, thread, role, section, isOnHost });
  }

  curveOf(description: unknown): number | undefined {
    const { data } = exportedCurve.safeParse(description);
    if (!data) return undefined;
    const { agent, pid, process } = this.ownerOf(data);
    return this.sink.curves.series({
      process,
      agent,
      pid: agent ? undefined : pid,
      name: data.curve,
      unit: data.unit,
      section: data.section,
    });
  }

  private ownerOf(data: ExportedOwner): Pick<TrackRecord, 'process' | 'pid' | 'agent'> {
    const { sink } = this;
    const { host, pid, rank, gpu } = data;
    const process = sink.process({ guid: `exported ${data.process}`, host, pid, rank });
    const key = `${process} ${gpu}`;
    if (gpu && !this.gpus.has(key)) {
      const nodeId = this.gpus.size;
      this.gpus.set(key, `Node ${nodeId}`);
      sink.about.agent({
        process,
        nodeId,
        logicalId: nodeId,
        type: 'GPU',
        name: data.gpu_arch ?? '',
        product: data.gpu_name ?? '',
        hardware: {},
        exported: { id: gpu, label: data.gpu_label, nodeId: data.gpu_node },
      });
    }
    return { process, pid, agent: this.gpus.get(key) };
  }
}
