import { basename, dirname, relative, sep } from 'node:path';
import type { FileInfo } from '../../../shared/contract/capture';
import { toDiagnostic, type Diagnostic } from '../../../shared/model/diagnostics';
import type { Scan } from '../sources/scan';
import { Agents } from './agents';
import { buildRun, type RunKeys } from './buildRun';
import { diagnose, isRecognised, listFiles } from './findings';
import { nameHosts } from './hosts';
import type { Process, Run } from './model';
import { processesOf } from './processes';
import { groupRuns, newestRun } from './runs';
import type { Outcome } from './trackedFile';

/** Everything that is open, as of one moment. It never changes: new files make a new one. */
export interface Capture {
  title: string;
  processes: Process[];
  agents: Agents;
  runs: Run[];
  newest?: Run;
  diagnostics: Diagnostic[];
  files: FileInfo[];
  recognised: boolean;
  provisional: boolean;
  synthetic: boolean;
}

export interface CaptureInput {
  paths: string[];
  outcomes: Outcome[];
  scanProblems: Scan['problems'];
  runKeys: RunKeys;
  expectsMore: boolean;
}

function commonFolder(folders: string[]): string {
  return folders.reduce((common, folder) => {
    let parent = common;
    while (relative(parent, folder).split(sep)[0] === '..') parent = dirname(parent);
    return parent;
  }, folders[0] ?? '');
}

export function assembleCapture({ paths, outcomes, scanProblems, runKeys, expectsMore }: CaptureInput): Capture {
  const filePaths = new Set(outcomes.map(({ file }) => file.path));
  const root = commonFolder(paths.map((path) => (filePaths.has(path) ? dirname(path) : path)));
  const nameOf = (path: string): string => relative(root, path) || path;
  const loaded = outcomes.flatMap(({ file, segment }) =>
    isRecognised(segment) ? [{ file, segment, name: nameOf(file.path) }] : [],
  );
  const { processes, repeats } = processesOf(loaded);
  nameHosts(processes, root);
  const agents = new Agents(processes);
  const grouped = groupRuns(processes);
  const keys = runKeys.assign(grouped);
  const runs = grouped.map((hosts, index) => buildRun(hosts, index + 1, keys[index], agents, root));
  const evidence = { outcomes, processes, repeats, runs, nameOf, expectsMore: expectsMore || scanProblems.length > 0 };
  return {
    title: paths.length > 1 ? `${basename(paths[0])} and ${paths.length - 1} more` : basename(paths[0] ?? ''),
    processes,
    agents,
    runs,
    newest: newestRun(runs),
    diagnostics: [...scanProblems.map(({ path, problem }) => toDiagnostic(problem, nameOf(path))), ...diagnose(evidence)],
    files: listFiles(evidence),
    recognised: loaded.length > 0,
    provisional: outcomes.some(({ provisional }) => provisional),
    synthetic: agents.of(processes).some(({ name }) => name?.startsWith('Synthetic')),
  };
}
