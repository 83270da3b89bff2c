import { flatGroup } from 'd3-array';
import type { GapCause } from '../../../shared/contract/analysis';
import type { Process, Run, RunTrack } from '../capture/runs/model';
import { LaneSeeker } from '../store/laneSeeker';
import { perName } from './names';

/** The calls that keep a thread from launching. Where they nest, the earlier one here is the cause. */
const blockers = [
  ['load', /^hipModuleLoad|^hipLibraryLoad|^hiprtcCompile|RegisterFatBinary$|^hsa_executable_|^hsa_code_object_/],
  [
    'allocation',
    /^hip(Host|Ext)?(Malloc|Free|Alloc)|^hipHost(Un)?[Rr]egister|^hipMem(Create|Map|Unmap|Release)$|^hsa_amd_memory_(pool_allocate|pool_free|lock)|^hsa_memory_(allocate|free)/,
  ],
  ['copy', /^hipMemcpy(?!.*Async)|^hsa_memory_copy$/],
  ['synchronise', /^hip(Device|Stream|Event|Ctx)Synchronize|^hsa_(amd_)?signal_wait/],
] as const satisfies [GapCause, RegExp][];
export const blockingCauses: GapCause[] = blockers.map(([cause]) => cause);

// PyTorch names the same calls after CUDA's on some versions.
const blockerIn = perName((name) => blockers.findIndex(([, pattern]) => pattern.test(name.replace(/^cuda/, 'hip'))));

export class HostLane extends LaneSeeker {
  readonly track: RunTrack;
  /** An index into `blockingCauses`, or -1. */
  readonly blockerOf: (name: number) => number;

  constructor(track: RunTrack, lane: number) {
    super(track.lanes[lane]);
    this.track = track;
    this.blockerOf = blockerIn(track.segment);
  }
}

export function lanesOf(tracks: RunTrack[]): HostLane[] {
  return tracks.flatMap((track) => track.lanes.map((_, lane) => new HostLane(track, lane)));
}

interface Call {
  callStart: number;
  callEnd: number;
}

const outerFirst = (a: HostLane, b: HostLane): number => a.start - b.start || b.end - a.end;

/** What one thread was doing at any time. */
export class HostThread {
  readonly id: number | undefined;
  readonly tracks: RunTrack[];
  readonly hip: HostLane[];
  /** Of the tracks that have a blocking call. */
  readonly blocking: HostLane[];
  /** Markers, operators and library calls. */
  private readonly scopes: HostLane[];
  private readonly stack: HostLane[] = [];

  constructor(id: number | undefined, tracks: RunTrack[]) {
    this.id = id;
    this.tracks = tracks;
    const ofKinds = (...kinds: string[]): RunTrack[] =>
      tracks.filter(({ stored }) => kinds.includes(stored.kind) && !stored.role);
    this.hip = lanesOf(ofKinds('hip'));
    this.scopes = lanesOf(ofKinds('marker', 'cpu', 'rccl', 'other'));
    this.blocking = lanesOf(
      ofKinds('hip', 'hsa').filter(({ segment }) => segment.names.some((_, name) => blockerIn(segment)(name) >= 0)),
    );
  }

  /** The innermost HIP call around a call. */
  hipCallAround({ callStart: start, callEnd: end }: Call): HostLane | undefined {
    let found: HostLane | undefined;
    for (const lane of this.hip) if (lane.covers(start) && lane.end >= end && !(found && found.start > lane.start)) found = lane;
    return found;
  }

  /** Outermost first. Valid until the next call. */
  scopesAt({ callStart: ns }: Call): HostLane[] {
    const { stack } = this;
    if (stack.length) stack.length = 0;
    for (const lane of this.scopes) if (lane.covers(ns)) stack.push(lane);
    return stack.length > 1 ? stack.sort(outerFirst) : stack;
  }
}

export function hostThreadsOf({ tracks }: Run): Map<Process, Map<number | undefined, HostThread>> {
  const threads = new Map<Process, Map<number | undefined, HostThread>>();
  const onHost = tracks.filter(({ gpu, stored }) => !gpu && stored.kind !== 'allocation');
  for (const [process, id, own] of flatGroup(
    onHost,
    (track) => track.process,
    ({ stored }) => stored.thread,
  ))
    threads.set(process, (threads.get(process) ?? new Map<number | undefined, HostThread>()).set(id, new HostThread(id, own)));
  return threads;
}
