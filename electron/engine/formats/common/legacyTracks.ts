import type { EventKind } from '../../../../shared/model/events';
import type { TrackRecord } from '../../store/manifest';
import { copyTrack, fillTrack, kernelTrack } from './rocprofTracks';

// How the records of roctracer map to tracks. rocprof v1 and v2 and rocmProfileData all write them.

/** For a format that does not say which GPU ran a kernel. */
const UNNAMED_GPU = 'GPU unknown';

/** A row that the converter adds for each kernel. It is no call. */
export const FALSE_CALL = 'hsa_dispatch';

/** HSA's copies are numbered apart from all else, and so are the calls that ask for them. */
export function hsaCopyCorrelation(nth: number): number {
  return 2 ** 40 + nth;
}

export function isHsaCopyCall(name: string): boolean {
  return /^hsa_amd_memory_async_copy(_rect|_on_engine)?$/.test(name);
}

export function kindOfCall(name: string): EventKind {
  if (/^(__)?hip[A-Z_]/.test(name)) return 'hip';
  if (name.startsWith('hsa_')) return 'hsa';
  return /^[nr]ccl[A-Z]/.test(name) ? 'rccl' : 'other';
}

/** Kernels go by their own names, and the other operations by a few fixed ones. */
export function operationTrack(process: number, name: string, agent: string | undefined, queue: number | undefined): TrackRecord {
  const direction =
    /^(?:Copy(Host|Device)To(Host|Device)\w*|Copy(?:Buffer|Image)\w*|(?:Read|Write)(?:Buffer|Image)\w*|async-copy)$/.exec(name);
  if (direction) return { ...copyTrack(process, `${direction[1]}_TO_${direction[2]}`, { source: '', destination: '' }), agent };
  if (/^Fill(Buffer|Image)$/.test(name)) return fillTrack(process, agent);
  if (/^(Marker|Barrier|InternalMarker|StreamWait|StreamWrite|MapMemObject|UnmapMemObject)$/i.test(name))
    return { process, kind: 'other', label: 'barriers', agent };
  return kernelTrack(process, agent ?? UNNAMED_GPU, queue, undefined);
}

/** rocmProfileData records its own buffers and tables as calls. */
export function isRpdOverhead(name: string): boolean {
  return /^\w*Table::\w+$|^\w+_(activity|buffer)_callback$|^rpd_tracer::/.test(name);
}
