import type { EventKind } from '../../../shared/model/events';
import { kernelLabels, plainLabel } from '../../../shared/model/labels';
import type { Process, RunTrack } from '../capture/model';
import { perRun, type RunContext } from './context';

const labelsOfKernels = perRun(({ run }) => {
  const tracks = run.processes.flatMap((process) => process.tracks);
  const segments = new Set(
    tracks.filter(({ stored }) => stored.kind === 'kernel' || stored.kind === 'wave').map(({ source }) => source.segment),
  );
  return kernelLabels([...segments].flatMap((segment) => segment.names));
});

export function labelOf(context: RunContext, kind: EventKind, name: string): string {
  return ((kind === 'kernel' || kind === 'wave') && labelsOfKernels(context).get(name)) || plainLabel(name) || '(no name)';
}

export function eventLabel(context: RunContext, { legend, stored, segment }: RunTrack, name: number): string {
  return legend ? legend.label(name) : labelOf(context, stored.kind, segment.names[name]);
}

export function processLabel({ run }: RunContext, process: Process, pid: number | undefined): string {
  const name = pid ?? process.pid ?? process.prefix;
  return plainLabel(`${run.hostsUnaligned ? `${process.host ?? 'unnamed'} · ` : ''}process ${name}`.trim());
}

export function trackLabel({ stored }: RunTrack): string {
  return plainLabel(stored.thread === undefined ? stored.label : `thread ${stored.thread} · ${stored.label}`);
}

export function placeLabel(context: RunContext, track: RunTrack): string {
  return `${track.gpu?.label ?? processLabel(context, track.process, track.stored.pid)} · ${trackLabel(track)}`;
}
