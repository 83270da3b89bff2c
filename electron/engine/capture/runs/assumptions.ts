import { listed } from '../../../../shared/base/text';
import { toDiagnostic, type Diagnostic } from '../../../../shared/model/diagnostics';
import type { NameRule } from '../../../../shared/model/nameRules';
import { isOfJob } from './grouping';
import { rankOf, type Process, type Run } from './model';

// Where the files leave open which of them are one run, this says what was assumed.
const REMEDY = 'If that is wrong, choose another grouping under Capture, or with --grouping.';

const countedIn = ({ clocks }: Run): Process[] => clocks.flatMap(({ counted }) => counted);
const homeOf = ({ pass, folder }: Process): string => pass?.root ?? folder;
const distinct = <Value>(values: Value[]): number => new Set(values).size;

function ranksIn(run: Run): number[] {
  return countedIn(run).flatMap((process) => rankOf(process) ?? []);
}

function whyJoined(rules: NameRule[], run: Run): string | undefined {
  const processes = countedIn(run);
  const ranks = ranksIn(run);
  const folderCount = distinct(processes.map(homeOf));
  const hostCount = distinct(processes.map(({ host }) => host));
  if (folderCount > 1 && distinct(ranks) < ranks.length)
    return `Run ${run.info.id} has some rank numbers twice, in different folders. They are taken for separate jobs that ran side by side.`;
  if (folderCount < 2 || processes.some((process) => isOfJob(rules, process))) return undefined;
  return hostCount > 1
    ? `The ${hostCount} hosts of run ${run.info.id} are taken for one job only because their folders are siblings.`
    : `The ${folderCount} folders of run ${run.info.id} are taken for one run only because their times overlap.`;
}

/** Ranks of one job can miss each other in time, if each recorded other steps or has a clock of its own. */
function whyApart(runs: Run[]): string | undefined {
  const ranked = runs.filter((run) => ranksIn(run).length);
  const ranks = ranked.flatMap(ranksIn);
  if (ranked.length < 2 || distinct(ranks) < ranks.length) return undefined;
  const ids = listed(
    ranked.map(({ info }) => String(info.id)),
    4,
  );
  return `Runs ${ids} hold different ranks, and are taken for separate runs because their times do not overlap.`;
}

export function groupingDiagnostics(runs: Run[], rules: NameRule[]): Diagnostic[] {
  const recorded = runs.filter(({ isReport, isWaveTrace }) => !isReport && !isWaveTrace);
  const joined = recorded.flatMap((run) => whyJoined(rules, run) ?? []);
  return [
    ...joined.slice(-1).map((cause) => ({ cause, count: joined.length })),
    ...[whyApart(recorded) ?? []].flat().map((cause) => ({ cause })),
  ].map((told) => toDiagnostic({ code: 'runs-assumed', ...told, remedy: REMEDY }, null));
}
