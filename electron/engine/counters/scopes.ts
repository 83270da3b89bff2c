import { relative, sep } from 'node:path';
import { greatest, group } from 'd3-array';
import type { LoadedFile, Process, Run } from '../capture/model';
import { evidenceOf, type Told } from '../capture/workloads';
import type { LogEvidence } from '../store/evidence';
import { buildPasses, namesIn, requestedNames, type Pass, type RequestsEvidence } from './passes';

/** A run with the requests and logs that belong to it; or, without a run, those of one folder that belong to none. */
export interface Scope {
  run?: Run;
  processes: Process[];
  passes: Pass[];
  /** Measured, for each device. */
  ceilings: Record<string, number>[];
}

type Asking = Told<RequestsEvidence> | Told<LogEvidence>;

function workloadFolder({ processes }: Run): string | undefined {
  return processes.find(({ pass }) => pass?.name !== undefined)?.folder;
}

/** rocprof v1 keeps a request for each pass beside the passes' folders. */
function isOfRawFolder({ evidence }: Asking): boolean {
  return evidence.passes.some(({ mustHaveResults }) => mustHaveResults);
}

function isNear({ source, folder }: Asking, { processes }: Run): boolean {
  return source.file.named || processes.some((process) => relative(folder, process.folder).split(sep)[0] !== '..');
}

/** How well a file's counters match a run's: first by how many they share, then by how few others it asks for. 0 if they share none. */
function likeness({ evidence }: Asking, held: Set<string>): number {
  const asked = new Set(evidence.passes.flatMap(requestedNames));
  const shared = [...asked].filter((name) => held.has(name)).length;
  return shared && shared + shared / (asked.size + 1);
}

/** A folder often holds input files and logs of other runs, and taking those for a run's own would raise false alarms. */
export function scopesOf(runs: Run[], files: LoadedFile[]): Scope[] {
  const [requests, logs] = [evidenceOf(files, 'requests'), evidenceOf(files, 'log')];
  const workloads = new Set([...runs.map(workloadFolder), ...evidenceOf(files, 'system').map(({ folder }) => folder)]);
  const held = new Map(runs.map((run) => [run, namesIn(run.processes)]));
  const owned = new Map<Run, Asking[]>(
    runs.map((run) => [
      run,
      [...requests, ...logs].filter(
        (told) => told.folder === (isOfRawFolder(told) ? run.processes[0].pass?.root : workloadFolder(run)),
      ),
    ]),
  );
  const isFree = (told: Asking): boolean => !workloads.has(told.folder) && !isOfRawFolder(told);
  const unowned = <Kind extends Asking>(candidates: Kind[]): Kind[] =>
    candidates.filter((told) => ![...owned.values()].some((list) => list.includes(told)));
  const hasRequests = (run: Run): boolean => owned.get(run)?.some(({ evidence }) => evidence.type === 'requests') ?? false;
  const scoreOf = (told: Asking, run: Run): number => likeness(told, held.get(run) ?? new Set());

  for (const run of runs.filter((one) => !hasRequests(one))) {
    const best = greatest(requests.filter(isFree), (told) => scoreOf(told, run));
    if (best && scoreOf(best, run)) owned.get(run)?.push(best);
  }
  for (const told of unowned(requests.filter(isFree))) {
    const run = runs.findLast(
      (one) => !hasRequests(one) && isNear(told, one) && one.processes.some(({ counters, pass }) => counters.length || pass),
    );
    if (run) owned.get(run)?.push(told);
  }
  for (const log of logs.filter(isFree)) {
    const prefixes = new Set(log.evidence.passes.flatMap((pass) => pass.prefixes ?? []));
    const near = runs.filter((run) => isNear(log, run));
    const wrote = near.filter((run) => run.processes.some(({ prefix }) => prefixes.has(prefix)));
    const alike = near.filter((run) => scoreOf(log, run) && (!prefixes.size || workloadFolder(run)));
    const run = wrote.at(-1) ?? alike.at(-1);
    if (run) owned.get(run)?.push(log);
  }

  const toScope = (told: Asking[], folder: string | undefined, run?: Run): Scope => {
    const processes = run?.processes ?? [];
    const passes = buildPasses(
      requests.filter((one) => told.includes(one)),
      logs.filter((one) => told.includes(one)),
      processes,
      folder !== undefined && workloads.has(folder),
    );
    return {
      run,
      processes,
      passes,
      ceilings: evidenceOf(files, 'ceilings').find((one) => one.folder === folder)?.evidence.devices ?? [],
    };
  };
  const loose = group(unowned<Asking>([...requests, ...logs]), ({ folder }) => folder);
  return [
    ...runs.map((run) => toScope(owned.get(run) ?? [], workloadFolder(run), run)),
    ...[...loose].map(([folder, told]) => toScope(told, folder)),
  ];
}
