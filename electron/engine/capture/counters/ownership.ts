// Which results an input file or a log is about. A folder often holds those of other runs, and taking them would raise false alarms.
import { greatest } from 'd3-array';
import type { Agent } from '../../../../shared/model/agents';
import { isWithin } from '../../formats/common/folders';
import type { LogEvidence } from '../../store/evidence';
import type { Told } from '../runs/evidence';
import type { Process, Run } from '../runs/model';
import type { Homes } from './homes';
import { namesIn, requestedNames, type RequestsEvidence } from './passes';

export type Asking = Told<RequestsEvidence> | Told<LogEvidence>;

/** The processes of a run that lie in one home. */
export interface Results {
  run: Run;
  home?: string;
  processes: Process[];
  gpus: Agent[];
}

export function workloadFolder({ processes }: Results): string | undefined {
  return processes.find(({ pass }) => pass?.name !== undefined)?.folder;
}

export function archOfLog({ gpus, arch }: LogEvidence): string | undefined {
  return gpus.at(0)?.arch ?? arch;
}

/** Whether a log can be of a GPU, as far as either says what it is. */
export function canBeOf(log: LogEvidence, { arch }: Agent): boolean {
  const named = log.gpus.length ? log.gpus.map((gpu) => gpu.arch) : [log.arch ?? arch];
  return arch === null || named.includes(arch);
}

/** rocprof v1 keeps a request for each pass beside the passes' folders. */
function isOfRawFolder({ evidence }: Asking): boolean {
  return evidence.passes.some(({ mustHaveResults }) => mustHaveResults);
}

function isNear({ source, folder }: Asking, { processes }: Results): boolean {
  return source.file.named || processes.some((process) => isWithin(process.folder, folder));
}

/** How well a file's counters match those held: first by how many they share, then by how few others it asks for. 0 if they share none. */
function likeness({ evidence }: Asking, held: Set<string>): number {
  const asked = new Set(evidence.passes.flatMap(requestedNames));
  const shared = [...asked].filter((name) => held.has(name)).length;
  return shared && shared + shared / (asked.size + 1);
}

/** The input files and logs of each of `all`, which are oldest first. */
export function ownership(
  all: Results[],
  requests: Told<RequestsEvidence>[],
  logs: Told<LogEvidence>[],
  homes: Homes,
): Map<Results, Asking[]> {
  const liesIn = (told: Asking, results: Results): boolean =>
    told.folder === (isOfRawFolder(told) ? results.processes[0].pass?.root : workloadFolder(results));
  const owned = new Map(all.map((results) => [results, [...requests, ...logs].filter((told) => liesIn(told, results))]));
  const held = new Map(all.map((results) => [results, namesIn(results.processes)]));
  const scoreOf = (told: Asking, results: Results): number => likeness(told, held.get(results) ?? new Set());
  const isFree = (told: Asking): boolean => !homes.workloads.has(told.folder) && !isOfRawFolder(told);
  const reaches = (told: Asking, { home }: Results): boolean => homes.reaches(told.folder, home);
  const lacksRequests = (results: Results): boolean => !owned.get(results)?.some(({ evidence }) => evidence.type === 'requests');

  for (const results of all.filter(lacksRequests)) {
    const candidates = requests.filter((told) => isFree(told) && reaches(told, results));
    const best = greatest(candidates, (told) => scoreOf(told, results));
    if (best && scoreOf(best, results)) owned.get(results)?.push(best);
  }
  const taken = new Set([...owned.values()].flat());
  for (const told of requests.filter((one) => isFree(one) && !taken.has(one))) {
    const counting = all.filter(({ processes }) => processes.some(({ counters, pass }) => counters.length || pass));
    const results = counting.findLast((one) => lacksRequests(one) && reaches(told, one) && isNear(told, one));
    if (results) owned.get(results)?.push(told);
  }
  for (const log of logs.filter(isFree)) {
    const prefixes = new Set(log.evidence.passes.flatMap((pass) => pass.prefixes ?? []));
    const near = all.filter((results) => reaches(log, results) && isNear(log, results));
    const wrote = near.filter(({ processes }) => processes.some(({ prefix }) => prefixes.has(prefix)));
    const alike = near.filter(
      (results) =>
        scoreOf(log, results) &&
        (!prefixes.size || workloadFolder(results)) &&
        results.gpus.some((gpu) => canBeOf(log.evidence, gpu)),
    );
    const results = wrote.at(-1) ?? alike.at(-1);
    if (results) owned.get(results)?.push(log);
  }
  return owned;
}
