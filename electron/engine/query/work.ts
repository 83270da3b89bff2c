import type { TimeRange } from '../../../shared/base/axis';
import type { Family } from '../../../shared/model/families';
import { classesIn } from '../capture/runs/kernelClasses';
import type { RunTrack } from '../capture/runs/model';
import { isCall, NO_WAIT } from '../store/manifest';
import { perName } from '../store/perName';
import type { RunContext } from './context';
import { hostThreadsOf, KERNEL_LAUNCH, type HostLane, type HostThread, type HostThreads } from './hostThreads';
import type { Listed } from './openScopes';
import { ownersOf } from './owners';
import type { WorkingGpu } from './workingGpus';
import { workRows } from './workRows';

export const COMPUTE = 0;
export const COMMUNICATION = 1;
export const COPY = 2;

/** A kernel of the program, and not one that the runtime adds to a call. */
const isOwnKernelIn = perName((name) => !name.startsWith('__amd_rocclr_'));

const HAS_WORK = 1;
const HAS_KERNEL = 2;

/** A kernel, a copy or a fill, with its launch. A sweep reuses one object. */
export class Work {
  track!: RunTrack;
  /** An index into the working GPUs. */
  gpu = 0;
  row = 0;
  name = 0;
  /** Only a kernel has one. */
  family: Family | undefined;
  layer = COMPUTE;
  start = 0.5;
  end = 0.5;
  /** Its part of the range, if `isInside`. */
  from = 0.5;
  to = 0.5;
  isInside = true;
  /** Of the HIP call that launched it, or failing that of any call. NaN if none was recorded. */
  callStart = 0.5;
  callEnd = 0.5;
  /** When it was launched, by the clock of the operators and markers. */
  ownedAt = 0.5;
  thread: HostThread | undefined;
  hipCall: HostLane | undefined;
  /** False for the second and later work of one call, such as the nodes of a graph. */
  isFirstOfCall = true;
  /** Set if its correlation id led to a call that cannot have launched it. It then has no call. */
  isDisowned = false;
  /** What its thread was inside at the launch, outermost first. */
  scopes: Listed<HostLane> = [];
}

/** Whether the call is another thread's than the work names, or launches one kernel and has had it. It marks the call as having work. */
function disowns(work: Work, call: HostLane, isOwnKernel: (name: number) => boolean): boolean {
  const { callers } = work.track.stored;
  const { thread } = call.track.stored;
  if (callers && callers[0] > 0 && thread !== undefined && (thread < callers[0] || thread > callers[1])) return true;
  const isItsKernel =
    work.family !== undefined &&
    work.start >= call.start &&
    call.launchKindOf(call.name) === KERNEL_LAUNCH &&
    isOwnKernel(work.name);
  const before = call.mark(isItsKernel ? HAS_WORK | HAS_KERNEL : HAS_WORK);
  work.isFirstOfCall = !before;
  return isItsKernel && (before & HAS_KERNEL) !== 0;
}

/** Visits the work of each GPU and each process in order of its start. It holds none of it. In the threads that it returns, the calls that had work are marked. */
export async function sweepWork(
  context: RunContext,
  gpus: WorkingGpu[],
  range: TimeRange | undefined,
  visit: (work: Work) => void,
): Promise<HostThreads> {
  const { run, capture } = context;
  const threads = hostThreadsOf(run);
  const places = gpus.flatMap(({ tracks }, gpu) =>
    tracks.map((track) => ({
      track,
      gpu,
      isOwnKernel: isOwnKernelIn(track.segment),
      layer: track.stored.kind === 'copy' ? COPY : COMPUTE,
      classOf: track.stored.kind === 'kernel' ? classesIn(capture.rules, track.segment) : undefined,
    })),
  );
  if (!places.length) return threads;
  const owners = await ownersOf(context);
  const callTracks = run.tracks.filter(({ stored }) => isCall(stored));
  const callThreads = callTracks.map(({ process, stored }) => threads.get(process)?.get(stored.thread));
  const { fromNs, toNs } = range ?? { fromNs: -Infinity, toNs: Infinity };
  const work = new Work();
  const noScopes: HostLane[] = [];
  /** Without a call, `time` is the work's `launchWait`, and `length` is the thread. */
  const found = { workPlace: -1, callPlace: -1, time: 0.5, length: 0.5 };

  function finishWork(): void {
    const { workPlace, callPlace, time, length } = found;
    if (workPlace < 0) return;
    if (callPlace >= 0) {
      work.callStart = time;
      work.callEnd = time + length;
      work.thread = callThreads[callPlace];
    } else {
      work.callStart = work.callEnd = time === NO_WAIT ? NaN : work.start - time;
      work.thread = Number.isNaN(work.callStart) ? undefined : threads.get(work.track.process)?.get(length);
    }
    work.hipCall = work.thread?.hipCallAround(work);
    work.isFirstOfCall = true;
    work.isDisowned = work.hipCall !== undefined && disowns(work, work.hipCall, places[workPlace].isOwnKernel);
    if (work.isDisowned) {
      work.callStart = work.callEnd = NaN;
      work.thread = work.hipCall = undefined;
    } else if (work.hipCall) {
      work.thread?.markAround(work.hipCall, HAS_WORK);
      work.callStart = work.hipCall.start;
      work.callEnd = work.hipCall.end;
    }
    const owner = owners.size && work.hipCall ? owners.get(work.hipCall.track)?.get(work.callStart) : undefined;
    work.ownedAt = owner ? owner.fromNs : work.callStart;
    work.scopes = work.thread?.scopesAt(work, owner) ?? noScopes;
    visit(work);
  }

  function take([starts, durations, placeIds, rows, names, callPlaces, times, lengths]: Float64Array[]): void {
    for (let at = 0; at < starts.length; at++) {
      // If several calls have its id, it comes once with each, and the nearest is taken.
      if (placeIds[at] !== found.workPlace || rows[at] !== work.row) {
        finishWork();
        const place = places[(found.workPlace = placeIds[at] | 0)];
        work.track = place.track;
        work.gpu = place.gpu;
        work.row = rows[at] >>> 0;
        work.name = names[at] | 0;
        const kernel = place.classOf?.(work.name);
        work.family = kernel?.family;
        work.layer = work.family === 'collective' ? COMMUNICATION : kernel?.isCopy ? COPY : place.layer;
        work.start = starts[at];
        work.end = starts[at] + durations[at];
        work.from = Math.max(work.start, fromNs);
        work.to = Math.min(work.end, toNs);
        work.isInside = work.to > work.from || (work.to === work.from && durations[at] === 0);
      } else if (Math.abs(work.start - times[at]) >= Math.abs(work.start - found.time)) continue;
      found.callPlace = callPlaces[at] | 0;
      found.time = times[at];
      found.length = lengths[at];
    }
  }

  for await (const columns of workRows(context, gpus, callTracks, range)) take(columns);
  finishWork();
  return threads;
}
