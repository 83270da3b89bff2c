import { flatGroup, greatest, group, groups, least, max, sum } from 'd3-array';
import { parseOutputName, passOf, rankInPath } from '../sources/fileNames';
import type { AgentRecord } from '../store/manifest';
import {
  joinSpans,
  overlap,
  sourceTracksOf,
  type LoadedFile,
  type Process,
  type SourceCounter,
  type SourceTrack,
  type TickSpan,
} from './model';

/** The files of one process in one format. */
interface FileSet {
  key: string;
  format: string;
  folder: string;
  prefix: string;
  guid?: string;
  pid?: number;
  rank?: number;
  host?: string;
  files: LoadedFile[];
  agents: AgentRecord[];
  parts: Part[];
  counters: SourceCounter[];
  curves: Process['curves'];
}

/** One file's events of one family, such as its kernels: what another file can hold a second time. */
interface Part {
  source: LoadedFile;
  family: string;
  tracks: SourceTrack[];
  count: number;
  span: TickSpan | null;
  /** Equal only for the very same events. */
  fingerprint?: string;
}

/** Events that were left out because `kept` has them too. */
export interface Repeat {
  dropped: LoadedFile;
  kept: LoadedFile;
  family: string;
}

function toPart(tracks: SourceTrack[], family: string): Part {
  const span = joinSpans(tracks.map((track) => track.span));
  const count = sum(tracks, ({ stored }) => stored.count);
  const fingerprint = span
    ? [family, count, span.start, span.end, sum(tracks, ({ stored }) => stored.totalNs)].join()
    : undefined;
  return { source: tracks[0].source, family, tracks, count, span, fingerprint };
}

function fileSetsOf(files: LoadedFile[]): FileSet[] {
  const sets = new Map<string, FileSet>();
  for (const source of files) {
    const { manifest } = source.segment;
    const { folder, prefix } = parseOutputName(source.standsFor ?? source.file.path);
    const tracks = sourceTracksOf(source);
    const byProcess = group(
      tracks.filter(({ stored }) => stored.count),
      ({ stored }) => stored.process,
    );
    for (const [process, record] of manifest.processes.entries()) {
      const key = JSON.stringify([folder, prefix, manifest.format, record.guid]);
      const set = sets.get(key) ?? {
        ...record,
        key,
        format: manifest.format,
        folder,
        prefix,
        files: [],
        agents: [],
        parts: [],
        counters: [],
        curves: [],
      };
      sets.set(key, set);
      // One file can hold a dispatch both as traced and with its counters.
      const families = flatGroup(
        byProcess.get(process) ?? [],
        ({ stored }) => (stored.kind === 'other' ? stored.label : stored.kind),
        ({ stored }) => stored.fromCounters,
      );
      set.curves.push(...manifest.curves.filter((stored) => stored.process === process).map((stored) => ({ source, stored })));
      const counters = manifest.counters.map((stored) => ({ stored, track: tracks[stored.track] }));
      set.files.push(source);
      set.agents = set.agents.concat(manifest.agents.filter((agent) => agent.process === process));
      set.parts.push(...families.map(([family, , members]) => toPart(members, family)));
      set.counters = set.counters.concat(counters.filter(({ track }) => track.stored.process === process));
    }
  }
  return [...sets.values()];
}

/** Sets in different formats are one process if they share its id, its name and time, or some events exactly. */
function linkSets(sets: FileSet[]): FileSet[][] {
  const members = new Map(sets.map((set) => [set, [set]]));
  const link = (a: FileSet, b: FileSet): void => {
    const [first, second] = [members.get(a) ?? [], members.get(b) ?? []];
    const all = [...first, ...second];
    if (first === second || new Set(all.map(({ guid }) => guid).filter(Boolean)).size > 1) return;
    for (const set of all) members.set(set, all);
  };
  const linkPairs = (candidates: FileSet[], test: (a: FileSet, b: FileSet) => boolean): void => {
    const byFormat = [...group(candidates, ({ format }) => format).values()];
    for (const [index, these] of byFormat.entries())
      for (const a of these) for (const b of byFormat.slice(index + 1).flat()) if (test(a, b)) link(a, b);
  };
  const spanOf = (set: FileSet): TickSpan | null => joinSpans(set.parts.map(({ span }) => span));

  for (const [guid, same] of group(sets, (set) => set.guid)) if (guid) for (const set of same) link(same[0], set);
  for (const same of group(sets, ({ folder, prefix }) => `${folder}\0${prefix}`).values()) {
    // A fixed -o leaves an earlier run's database beside a later run's CSV.
    linkPairs(same, (a, b) => {
      const [first, second] = [spanOf(a), spanOf(b)];
      return !first || !second || overlap(first, second);
    });
  }
  const prints = sets.flatMap((set) => set.parts.map(({ fingerprint }) => ({ set, fingerprint })));
  for (const [fingerprint, same] of group(prints, (print) => print.fingerprint)) {
    if (fingerprint)
      linkPairs(
        same.map(({ set }) => set),
        (a, b) => members.get(a)?.every(({ format, parts }) => format !== b.format || !parts.length) ?? false,
      );
  }
  return [...new Set(members.values())];
}

/** From the richest. For kernels the CSV's spelling of names wins; for the rest, the formats that have arguments and sizes. */
const richness = {
  kernel: ['rocprofv3 CSV', 'CSV from rocpd convert', 'rocpd', 'rocprofv3 JSON', 'rocprof v1 database'],
  copy: ['rocpd', 'rocprofv3 JSON', 'pftrace', 'rocprof v1 database'],
  other: ['rocpd', 'rocprofv3 JSON', 'rocprofv3 CSV', 'CSV from rocpd convert', 'rocprof v1 database'],
};

function rankOf({ segment }: LoadedFile, family: string): number {
  const order = family === 'kernel' || family === 'copy' ? richness[family] : richness.other;
  return order.includes(segment.manifest.format) ? order.indexOf(segment.manifest.format) : order.length;
}

/** More events win, and then the richer format. */
function compareParts(a: Part, b: Part): number {
  const rank = ({ source, family, tracks }: Part): number => rankOf(source, family) + (tracks[0].stored.fromCounters ? 10 : 0);
  return b.count - a.count || rank(a) - rank(b);
}

function toProcess(sets: FileSet[], repeats: Repeat[]): Process {
  const kept: Part[] = [];
  for (const part of sets.flatMap(({ parts }) => parts).toSorted(compareParts)) {
    const same = kept.find(({ family, span }) => family === part.family && (!span || !part.span || overlap(span, part.span)));
    if (same) repeats.push({ dropped: part.source, kept: same.source, family: part.family });
    else kept.push(part);
  }
  const tracks = kept.flatMap((part) => part.tracks);
  const counterFiles = groups(
    sets.flatMap(({ counters }) => counters),
    ({ track }) => track.source,
  ).map(([, counters]) => counters);
  const valueCount = (counters: SourceCounter[]): number => sum(counters, ({ stored }) => stored.dispatches);
  // Converted files are named by the converter, so the profiler's own name the process.
  const { folder, prefix } = sets.find(({ format }) => !format.includes('convert')) ?? sets[0];
  const span = joinSpans(tracks.map((track) => track.span));
  return {
    keys: sets.map(({ key }) => key),
    folder,
    prefix,
    pid: [...sets, ...tracks.map(({ stored }) => stored)].find(({ pid }) => pid !== undefined)?.pid,
    host: sets.find(({ host }) => host)?.host ?? null,
    pass: passOf(folder),
    agents: sets.find(({ agents }) => agents.length)?.agents ?? [],
    tracks,
    counters: counterFiles.toSorted((a, b) => valueCount(b) - valueCount(a))[0] ?? [],
    curves: groups(
      sets.flatMap(({ curves }) => curves),
      ({ stored }) => stored.section,
    ).flatMap(([, same]) => {
      const best = least(same, ({ source }) => rankOf(source, ''))?.source;
      return same.filter(({ source }) => source === best);
    }),
    samples: greatest(
      sets.flatMap(({ files }) => files).filter(({ segment }) => segment.manifest.pcSamples),
      ({ segment }) => segment.manifest.pcSamples,
    ),
    rank: sets.find(({ rank }) => rank !== undefined)?.rank,
    pathRank: rankInPath(sets[0].files[0].name),
    span,
    place: span ?? joinSpans(tracks.map(({ extent }) => extent)),
    modifiedMs:
      max(
        sets.flatMap(({ files }) => files),
        ({ file }) => file.modifiedMs,
      ) ?? 0,
  };
}

export function processesOf(files: LoadedFile[]): { processes: Process[]; repeats: Repeat[] } {
  const repeats: Repeat[] = [];
  return { processes: linkSets(fileSetsOf(files)).map((sets) => toProcess(sets, repeats)), repeats };
}
