// Bug reports among the open files. Each is the run that it was made from, so none of the guessing that profilers' files need applies.
import { dirname } from 'node:path';
import { groups } from 'd3-array';
import { compareText, plural } from '../../../shared/base/text';
import type { ReportInfo } from '../../../shared/contract/report';
import type { Catalogue } from '../../../shared/counters/catalogue';
import { toDiagnostic, type Diagnostic, type DiagnosticCode } from '../../../shared/model/diagnostics';
import { LEAD_FILE, type ReportLead, type ReportPart } from '../../stored/report';
import type { Scope } from './counters/scopes';
import type { Agents } from './runs/agents';
import type { HostRun } from './runs/grouping';
import type { ImpliedAgents } from './runs/impliedAgents';
import { joinSpans, sourceTracksOf, type LoadedFile, type Process, type Run } from './runs/model';

export interface Report {
  /** Any of its files. */
  source: LoadedFile;
  lead?: ReportLead;
  run?: ReportPart['run'];
  hosts: HostRun[];
  /** By their numbers in the report. */
  processes: Map<number, Process>;
}

function hostOf(
  source: LoadedFile,
  part: Omit<ReportPart, 'tracks' | 'counters' | 'curves'>,
  root: string,
  numbered: Report['processes'],
): HostRun {
  const { counters, curves } = source.segment.manifest;
  const all = sourceTracksOf(source);
  const processes = part.processes.map(
    ({ number, prefix, pid, rank, pathRank, pass, agents, hasRoundedTimes, hasMeanTimes }, index): Process => {
      const tracks = all.filter(({ stored }) => stored.process === index && !stored.isSpare);
      const span = joinSpans(tracks.map((track) => track.span));
      const process = {
        keys: [`${source.file.path} ${index}`],
        folder: dirname(source.file.path),
        prefix,
        pid,
        rank,
        pathRank,
        host: part.host,
        hasRoundedTimes,
        hasMeanTimes,
        pass: pass && { ...pass, root },
        agents: agents.map((agent) => ({ ...agent, process: index })),
        tracks,
        counters: counters
          .map((stored) => ({ stored, track: all[stored.track] }))
          .filter(({ track }) => track.stored.process === index),
        curves: curves.filter((stored) => stored.process === index).map((stored) => ({ source, stored })),
        span,
        place: span,
        modifiedMs: source.file.modifiedMs,
      };
      numbered.set(number, process);
      return process;
    },
  );
  return {
    host: part.host,
    processes,
    counted: processes.filter((_, index) => part.processes[index].isCounted),
    zeroTicks: BigInt(part.zeroTicks),
    reported: part.clock,
  };
}

export function reportsOf(files: LoadedFile[]): Report[] {
  const known = files.flatMap((source) => {
    const { report } = source.segment.manifest;
    const folder = dirname(source.file.path);
    return report ? [{ source, report, root: 'lead' in report ? folder : dirname(folder) }] : [];
  });
  return groups(
    known.toSorted((a, b) => compareText(a.source.file.path, b.source.file.path)),
    ({ root, report }) => `${root} ${'lead' in report ? report.lead.id : report.part.id}`,
  ).map(([, members]) => {
    const found: Report = { source: members[0].source, hosts: [], processes: new Map() };
    for (const { source, report, root } of members) {
      if ('lead' in report) found.lead = report.lead;
      else {
        found.run = report.part.run;
        found.hosts.push(hostOf(source, report.part, root, found.processes));
      }
    }
    return { ...found, hosts: found.hosts.filter(({ counted }) => counted.some(({ tracks }) => tracks.length)) };
  });
}

/** Gives a run that was built from a report's events what those cannot tell. */
export function asReported(run: Run, { name, unit, range, unrecorded, isWaveTrace }: ReportPart['run']): Run {
  const spanNs = range?.toNs ?? run.spanNs;
  const times = unit === 'cycles' ? { startNs: null, endNs: null } : {};
  const info = { ...run.info, ...times, name, unit, spanNs: run.info.spanNs === null ? null : spanNs - (range?.fromNs ?? 0) };
  return { ...run, info, spanNs, unrecorded, isWaveTrace, excerpt: range ?? undefined };
}

export function reportScopes(
  { lead, processes: numbered }: Report,
  run: Run | undefined,
  agents: Agents,
  implied: ImpliedAgents,
  catalogue: Catalogue,
): Scope[] {
  const processesOf = (numbers: number[]): Process[] => numbers.flatMap((number) => numbered.get(number) ?? []);
  const namedGpus = lead?.gpus.map((gpu) => implied.add(gpu)) ?? [];
  const scopes: ReportLead['scopes'] = lead?.scopes.length ? lead.scopes : [{ isOfRun: true, passes: [], ceilings: [] }];
  return scopes.map(({ isOfRun, about, passes, ceilings }) => {
    const processes = (isOfRun && about ? processesOf(about) : run?.processes) ?? [];
    return {
      run: isOfRun ? run : undefined,
      processes: isOfRun ? processes : [],
      gpus: run ? agents.of(processes) : namedGpus.filter((_, index) => about?.includes(index) ?? true),
      passes: passes.map((pass) => ({ ...pass, requested: new Map(pass.requested), processes: processesOf(pass.processes) })),
      logs: [],
      catalogue,
      ceilings,
    };
  });
}

/** The problems of the capture that it was made from, and whether it is whole. */
export function reportDiagnostics({ source, lead, hosts }: Report): Diagnostic[] {
  const carried = (lead?.problems ?? []).map(({ file, line, code, ...rest }) =>
    toDiagnostic({ ...rest, code: code as DiagnosticCode, line: line ?? undefined }, file),
  );
  if (hosts.length === lead?.partCount) return carried;
  const cause = lead
    ? `The report has the events of ${plural(lead.partCount, 'host')}, and those of ${hosts.length} were read.`
    : `The report’s ${LEAD_FILE} was not read, so its notes, problems and counter requests are missing.`;
  return [
    toDiagnostic(
      { code: 'truncated-file', severity: 'error', cause, remedy: 'Open the whole zip file, or copy it again.' },
      lead ? null : source.name,
    ),
    ...carried,
  ];
}

export function describeReport({ lead, run }: Report): ReportInfo | undefined {
  return lead && { id: lead.id, title: lead.title, isAnonymized: lead.isAnonymized, view: lead.view, range: run?.range ?? null };
}
