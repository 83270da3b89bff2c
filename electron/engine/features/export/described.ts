import type { Agent } from '../../../../shared/model/agents';
import type { Process, Run, RunTrack, SourceTrack } from '../../capture/runs/model';
import type { ExportedCurve, ExportedOwner, ExportedTrack } from '../../formats/common/exportedTracks';
import type { RunContext } from '../../query/context';
import { Curve } from '../../store/curve';

/** Whose a track or a curve is. */
function describeOwner({ processes }: Run, process: Process, gpu: Agent | undefined, pid: number | undefined): ExportedOwner {
  return {
    process: processes.indexOf(process),
    host: process.host ?? undefined,
    pid: pid ?? process.pid,
    rank: process.rank,
    gpu: gpu?.id.slice(gpu.id.indexOf('/') + 1),
    gpu_arch: gpu?.arch ?? undefined,
    gpu_name: gpu?.name ?? undefined,
    gpu_label: gpu?.label,
    gpu_node: gpu?.nodeId ?? undefined,
  };
}

export function describeTrack({ run }: RunContext, { stored, process, gpu }: RunTrack): ExportedTrack {
  const { kind, label, pid, thread, role, section } = stored;
  return { kind, track: label, ...describeOwner(run, process, gpu, pid), thread, role, section };
}

export function describeCounted({ run, capture }: RunContext, process: Process, { stored }: SourceTrack): ExportedOwner {
  return describeOwner(run, process, capture.agents.gpu(process, stored.agent), stored.pid);
}

/** Each part of each curve, with the recorded time that its samples count from. */
export function describeCurves({ run }: RunContext): { described: ExportedCurve; samples: Curve; zeroTicks: bigint }[] {
  return run.curves.flatMap(({ process = run.processes[0], gpu, pid, name, unit, section, parts }) => {
    const described = { ...describeOwner(run, process, gpu, pid), curve: name, unit, section };
    const { zeroTicks } = run.clocks.find(({ processes }) => processes.includes(process)) ?? run;
    return parts.map((samples) => ({ described, samples, zeroTicks }));
  });
}
