import type { EventKind } from '../../../../shared/model/events';
import type { EventFields } from '../../../../shared/model/fields';
import type { TrackRecord } from '../../store/manifest';
import { safeArgument } from '../common/arguments';
import { numberOf, textOf, type Json } from '../common/json';
import { operationTrack } from '../common/legacyTracks';
import { callTrack, dimensions } from '../common/rocprofTracks';

/** The `pid` of rocprof v1's events is the number of a track. */
const hostKinds: Partial<Record<number, EventKind>> = { 0: 'marker', 2: 'hip', 3: 'hsa', 4: 'other' };
const COPIES = 1;
const FIRST_GPU = 6;
const FIRST_BARRIERS = 518;

export function v1Track(process: number, section: number, thread: number | undefined, name: string, args: Json): TrackRecord {
  const kind = hostKinds[section];
  if (kind) return callTrack(process, kind, numberOf(args['proc-id'] ?? args.pid), thread);
  if (section === COPIES) return operationTrack(process, name.startsWith('Copy') ? name : 'async-copy', undefined, undefined);
  const isBarrier = section >= FIRST_BARRIERS;
  const agent = `Node ${section - (isBarrier ? FIRST_BARRIERS : FIRST_GPU)}`;
  return operationTrack(process, isBarrier ? 'Barrier' : name, agent, numberOf(args['queue-id']));
}

export function v1Fields(args: Json): EventFields | undefined {
  if (args.grd === undefined) return args.args ? { arguments: [safeArgument('arguments', textOf(args.args))] } : undefined;
  const [ldsBytes, scratchBytes, vgprs, accumVgprs, sgprs] = [
    args.lds,
    args.scr,
    args.arch_vgpr ?? args.vgpr,
    args.accum_vgpr,
    args.sgpr,
  ].map(numberOf);
  return {
    grid: dimensions([numberOf(args.grd)]),
    workgroup: dimensions([numberOf(args.wgr)]),
    ldsBytes,
    scratchBytes,
    vgprs,
    accumVgprs,
    sgprs,
  };
}
