import * as z from 'zod';
import { eventKinds, trackRoles } from '../../../../shared/model/events';
import type { Dialect } from '../../store/manifest';
import { HOST_COPIES } from './rocprofTracks';
import type { Sink } from './sink';

// How Tracelane's own exports describe a track and an event's details. The exporter and the readers of all three formats use this.

const text = z.string().optional().catch(undefined);
const number = z.number().optional().catch(undefined);

const exportedTrack = z.object({
  kind: z.enum(eventKinds),
  track: z.string().catch(''),
  process: z.number().catch(0),
  host: text,
  pid: number,
  rank: number,
  thread: number,
  gpu: text,
  gpu_arch: text,
  gpu_name: text,
  gpu_label: text,
  gpu_node: number,
  role: z.enum(trackRoles).optional().catch(undefined),
  section: text,
});
export type ExportedTrack = z.infer<typeof exportedTrack>;

export const exportDialect: Dialect = { id: 'export', title: 'Tracelane export' };
/** The name of the metadata event that describes a track in Chrome's format. */
export const TRACK_EVENT = 'tracelane_track';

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
    const { sink } = this;
    const { kind, track: label, host, pid, rank, thread, gpu, role, section } = data;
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
    // An export has no column for it.
    const isOnHost = label === HOST_COPIES || undefined;
    return sink.track({ process, kind, label, pid, thread, agent: this.gpus.get(key), role, section, isOnHost });
  }
}
